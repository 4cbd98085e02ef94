"""Runs as the manifest records them, and the way back from a record to a run."""

import warnings
from pathlib import Path
from typing import Any

from threadpoolctl import threadpool_limits

from paretonet.driver.result import Result
from paretonet.replication import fingerprint, manifest
from paretonet.replication.experiment import Experiment
from paretonet.replication.manifest import Record
from paretonet.replication.notebooks import catalogue, check_names, pick
from paretonet.replication.places import project
from paretonet.replication.recipes import Recipe, rebuild
from paretonet.replication.runs import Grid


def record_of(grid: Grid) -> Record:
    write = Recipe().write
    span = range(grid.seeds[0], grid.seeds[0] + len(grid.seeds))
    return {
        "problems": {getattr(problem, "name", problem): write(problem) for problem in grid.problems},
        "methods": {str(label): write(method) for label, method in grid.methods.items()},
        "seeds": write(span if list(span) == grid.seeds else grid.seeds),
        "budget": None if grid.budget is None else int(grid.budget),
        "measure": write(grid.measure),
    }


def changed_modules(notebook: Record) -> list[str]:
    """Which of the modules behind a notebook's runs now do something else."""
    now = fingerprint.source(notebook["source"])
    return [module for module, digest in notebook["source"].items() if now.get(module) != digest]


def recompute(
    method_label: Any,
    problem: str,
    seed: int,
    notebook: str | None = None,
    *,
    choice: int | None = None,
    out: str | Path | None = None,
) -> Result:
    """Reopen a run behind a figure, named as in the method, problem and seed columns of data/results.

    Where that fits several runs, those behind the papers' figures come before the studies', and of equal
    settings the largest budget. If several remain, the error lists them; `notebook` or `choice` picks one.
    `out` is the folder that holds figures/, if not the project.
    """
    notebooks = manifest.read(project() if out is None else Path(out))["notebooks"]
    names = list(notebooks) if notebook is None else [pick(str(notebook), notebooks, "notebook")]
    label = str(method_label)
    runs = [(name, run) for name in names for run in notebooks[name]["runs"]]
    check_names([label], {each for _, run in runs for each in run["methods"]}, "no run has the method")
    runs = [(name, run) for name, run in runs if label in run["methods"]]
    check_names([problem], {each for _, run in runs for each in run["problems"]}, f"{label} never ran on")
    runs = [(name, run) for name, run in runs if problem in run["problems"]]
    studies = {name for name, each in catalogue().items() if each.group == "studies"}
    found: dict[tuple[str, str, int | None], str] = {}
    for name, run in sorted(runs, key=lambda each: (each[0] in studies, -(each[1]["budget"] or 0))):
        if seed in rebuild(run["seeds"]):
            found.setdefault((run["problems"][problem], run["methods"][label], run["budget"]), name)
    if not found:
        seeds = ", ".join(sorted({run["seeds"] for _, run in runs}))
        raise ValueError(f"{label} ran on {problem} with the seeds {seeds}, not with {seed!r}")
    choices = dict(enumerate(found, 1))
    leading = {key[:2] for key in found if (found[key] in studies) == (found[choices[1]] in studies)}
    if choice not in choices and (choice is not None or len(leading) > 1):
        lines = [f"choice={n}: in {found[key]}, budget {key[2]}, {key[1]}" for n, key in choices.items()]
        raise ValueError("\n  ".join([f"say which run of {label} on {problem}, by notebook= or by", *lines]))
    key = problem_text, method_text, budget = choices[choice or 1]
    experiment = Experiment(rebuild(problem_text), rebuild(method_text), vars, budget)
    if changed := [each for each in changed_modules(notebooks[found[key]]) if each in experiment.source]:
        warnings.warn(f"{', '.join(changed)} changed since this run was recorded", stacklevel=2)
    with threadpool_limits(1):
        return experiment.result(seed)
