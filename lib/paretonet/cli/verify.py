"""Whether the files are those that the manifest lists, and the code still gives the stored results."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from paretonet.replication import fingerprint, manifest, samples
from paretonet.replication.manifest import Record
from paretonet.replication.recipes import rebuild
from paretonet.replication.recorded import changed_modules
from paretonet.replication.runs import run_many


def faults(folder: Path, jobs: int) -> Iterator[str]:
    recorded = manifest.read(folder)
    sums, notebooks = manifest.checksums(recorded), recorded["notebooks"]
    now = {
        path: manifest.checksum((folder / path).read_bytes()) for path in sums if (folder / path).is_file()
    }
    damaged = [path for path in sums if now.get(path) != sums[path]]
    print(f"{len(sums) - len(damaged)} of {len(sums)} files match their checksums.", flush=True)
    for path in damaged:
        yield f"{path} {'was edited' if path in now else 'is missing'}"
    for name, notebook in notebooks.items():
        for path, checksum in notebook["inputs"].items():
            if sums.get(path, checksum) != checksum:
                yield f"{name} read an earlier {path}; run `paretonet reproduce {name}`"
        if changed := changed_modules(notebook):
            yield f"the code behind {name} has changed: {', '.join(changed)}"
            continue
        same_platform = notebook["platforms"] == [fingerprint.this_platform()]
        for path, chosen in notebook["samples"].items():
            if not chosen:
                print(f"{path}: holds no runs as they were measured, so only its checksum counts.")
            elif path not in damaged:
                stored = samples.read(folder / path)
                for sample in chosen:
                    agrees, finding = _rerun(
                        stored, notebook["runs"][sample["run"]], sample, same_platform, jobs
                    )
                    line = f"{path}: {sample['method']} on {sample['problem']}: {finding}"
                    if agrees:
                        print(f"{line}.", flush=True)
                    else:
                        yield line


def _rerun(stored: pd.DataFrame, run: Record, sample: Record, exact: bool, jobs: int) -> tuple[bool, str]:
    problem, label = sample["problem"], sample["method"]
    stored = samples.rows_of(stored, problem, label)
    stored = stored[stored["seed"].isin(rebuild(run["seeds"]))]
    seeds = list(stored["seed"].unique())
    if not exact and len(seeds) < samples.FEWEST_STORED:
        return True, f"not compared, since {len(seeds)} runs from another platform are too few for a test"
    seeds = samples.end_seeds(rebuild(run["seeds"])) if exact else seeds[: samples.RERUNS]
    problems, methods = [rebuild(run["problems"][problem])], {label: rebuild(run["methods"][label])}
    again = run_many(problems, methods, seeds, rebuild(run["measure"]), run["budget"], jobs=jobs, fresh=True)
    if exact:
        agrees = samples.identical(stored, again)
        return (
            agrees,
            f"{len(seeds)} reruns {'are identical to' if agrees else 'differ from'} the stored ones",
        )
    columns = samples.shifted_columns(stored, again)
    finding = f"differ statistically in {', '.join(columns)}" if columns else "agree statistically"
    return not columns, f"{len(seeds)} reruns on another platform {finding}"
