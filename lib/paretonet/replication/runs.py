"""Many runs as one tidy table."""

from collections.abc import Iterable, Mapping
from contextlib import closing
from itertools import chain
from typing import Any

import numpy as np
import pandas as pd

from paretonet.methods.search import Method
from paretonet.parts.checks import check_whole
from paretonet.parts.problem import Benchmark
from paretonet.replication.cache import Cache
from paretonet.replication.experiment import Experiment, Measure, Measured
from paretonet.replication.progress import progress_bar
from paretonet.replication.workers import on_cluster, on_cores

Problems = Iterable[str | Benchmark]


class Grid:
    """Every method on every problem with every seed."""

    def __init__(
        self,
        problems: Problems,
        methods: Mapping[Any, Method],
        seeds: Iterable[int],
        measure: Measure,
        budget: int | None,
    ) -> None:
        self.problems = [problems] if isinstance(problems, str | Benchmark) else list(problems)
        self.methods, self.seeds, self.measure, self.budget = dict(methods), list(seeds), measure, budget
        for seed in self.seeds:
            check_whole("a seed", seed, 0, 2**63 - 1)
        if budget is not None:
            check_whole("budget", budget)
        self.seeds = [int(seed) for seed in self.seeds]
        names = [getattr(problem, "name", problem) for problem in self.problems]
        for name, values in {"problems": names, "methods": list(methods), "seeds": self.seeds}.items():
            if not values or len(set(values)) < len(values):
                raise ValueError(f"{name} must hold at least one value, and none twice, not {values}")
        self.experiments = [
            (label, Experiment(problem, method, measure, budget))
            for problem in self.problems
            for label, method in methods.items()
        ]
        self.platforms: set[str] = set()  # where the runs were computed

    def table(self, jobs: int, scheduler: str, fresh: bool) -> pd.DataFrame:
        check_whole("jobs", jobs, 0)
        done = self._runs(jobs, scheduler, fresh)
        tables = []
        for label, experiment in self.experiments:
            runs = [done[experiment][seed] for seed in self.seeds]
            self.platforms |= {run.platform for run in runs}
            names = list(runs[0].columns)
            if any(run.columns.keys() != set(names) for run in runs):
                raise ValueError(f"the measure must give the same columns for every seed of {label}")
            seeds = np.repeat(self.seeds, [len(run.columns[names[0]]) for run in runs])
            columns = {name: np.concatenate([run.columns[name] for run in runs]) for name in names}
            keys = {"problem": experiment.problem_name, "method": label, "seed": seeds}
            tables.append(pd.DataFrame(keys | columns))
        return pd.concat(tables, ignore_index=True)

    def _runs(self, jobs: int, scheduler: str, fresh: bool) -> dict[Experiment, dict[int, Measured]]:
        with closing(Cache()) as cache:
            done = {each: {} if fresh else cache.get(each, self.seeds) for _, each in self.experiments}
            missing = [(each, seed) for each in done for seed in self.seeds if seed not in done[each]]
            tasks = [(number, *task) for number, task in enumerate(missing)]
            if scheduler:
                stages = [on_cluster(tasks, scheduler)] if tasks else []
            else:
                # Code that never ran here first runs once alone, so that workers find it compiled.
                new = {code for code in {each.code for each in done} if not cache.has_run(code)}
                first = {task[1].code: task for task in tasks if task[1].code in new}
                rest = [task for task in tasks if first.get(task[1].code) is not task]
                stages = [on_cores(some, n) for some, n in ((list(first.values()), 1), (rest, jobs)) if some]
            for number, run in progress_bar(chain(*stages), len(tasks)):
                experiment, seed = missing[number]
                done[experiment][seed] = run
                cache.put(experiment, seed, run)
        return done


def run_many(
    problems: Problems,
    methods: Mapping[Any, Method],
    seeds: Iterable[int],
    measure: Measure,
    budget: int | None = None,
    *,
    jobs: int = 0,
    scheduler: str = "",
    fresh: bool = False,
) -> pd.DataFrame:
    """Run each labelled method on each problem with each seed, and return what `measure` makes of them.

    The columns are problem, method (the label), seed, then the measure's. `jobs=0` uses all cores,
    `scheduler` is the address of a Dask cluster, and `fresh` recomputes what the cache holds.
    """
    return Grid(problems, methods, seeds, measure, budget).table(jobs, scheduler, fresh)
