"""Comparing runs with their rows in a results file, which may have been thinned or have gained columns."""

import io
from itertools import islice

import pandas as pd

from paretonet.replication import formats
from paretonet.replication.manifest import Record
from paretonet.replication.runs import Grid

KEYS = ["problem", "method", "seed"]


def as_stored(table: pd.DataFrame) -> pd.DataFrame:
    return read(io.BytesIO(formats.csv(table)))


def read(file: object) -> pd.DataFrame:
    return pd.read_csv(file, dtype={"problem": str, "method": str}, low_memory=False)


def rows_of(table: pd.DataFrame, problem: str, label: str) -> pd.DataFrame:
    return table[(table["problem"] == problem) & (table["method"].astype(str) == label)]


def shared_columns(stored: pd.DataFrame, runs: pd.DataFrame) -> list[str]:
    return [name for name in runs.columns if name in stored.columns and name not in KEYS]


def identical(stored: pd.DataFrame, runs: pd.DataFrame) -> bool:
    """Whether these seeds have stored rows, and every one of them is a row of the runs."""
    columns = ["seed", *shared_columns(stored, runs)]
    old, new = (
        {
            tuple(None if pd.isna(value) else value for value in row)
            for row in as_stored(rows).to_numpy(object)
        }
        for rows in (stored.loc[stored["seed"].isin(runs["seed"]), columns], runs[columns])
    )
    return len(columns) > 1 and bool(old) and old <= new


def choose(stored: pd.DataFrame, grids: list[Grid], first_runs: list[pd.DataFrame]) -> list[Record]:
    """The last experiment that the table holds as it was measured, and one from the middle."""
    if not set(KEYS) <= set(stored.columns):
        return []
    stored = stored[stored["seed"].isin([grid.seeds[0] for grid in grids])]
    candidates = [
        {"run": number, "problem": experiment.problem_name, "method": str(label)}
        for number, grid in enumerate(grids)
        for label, experiment in grid.experiments
        if experiment.cacheable
    ]

    def is_stored(sample: Record) -> bool:
        tables = stored, first_runs[sample["run"]]
        return identical(*(rows_of(table, sample["problem"], sample["method"]) for table in tables))

    present = set(zip(stored["problem"], stored["method"].astype(str), strict=True))
    candidates = [each for each in candidates if (each["problem"], each["method"]) in present]
    halves = candidates[: len(candidates) // 2], candidates[len(candidates) // 2 :]
    return [sample for half in halves for sample in islice(filter(is_stored, reversed(half)), 1)]
