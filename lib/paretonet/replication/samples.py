"""Comparing runs with their rows in a results file, which may have been thinned or have gained columns."""

import io
from collections.abc import Iterator, Sequence
from itertools import islice

import numpy as np
import pandas as pd

from paretonet.replication import formats
from paretonet.replication.manifest import Record
from paretonet.replication.runs import Grid

KEYS = ["problem", "method", "seed"]
# Eight reruns that all lie to one side of 20 stored runs pass this level, which chance hardly ever does.
RERUNS, FEWEST_STORED, LEVEL = 8, 20, 1e-4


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


def shifted_columns(stored: pd.DataFrame, runs: pd.DataFrame) -> list[str]:
    """The columns whose mean over a run is distributed otherwise than in the stored runs (Mann-Whitney)."""
    from scipy.stats import mannwhitneyu

    runs, columns = as_stored(runs), shared_columns(stored, runs)
    # A column with the same values for every seed is an axis, such as the generation: thin the runs alike.
    axes = [name for name in columns if stored.groupby("seed")[name].agg(_values).nunique() == 1]
    for name in axes:
        runs = runs[runs[name].isin(stored[name])]
        if runs.empty:
            return [name]
    outcomes = [name for name in columns if name not in axes and stored[name].dtype.kind in "biuf"]
    old, new = (table.groupby("seed")[outcomes].mean().fillna(np.inf) for table in (stored, runs))
    return [name for name in outcomes if mannwhitneyu(old[name], new[name]).pvalue < LEVEL]


def _values(column: pd.Series) -> frozenset[object]:
    return frozenset(column.dropna())


def end_seeds(seeds: Sequence[int]) -> list[int]:
    """Those that are rerun where results must be identical."""
    return sorted({seeds[0], seeds[-1]})


def choose(stored: pd.DataFrame, grids: list[Grid], end_runs: list[pd.DataFrame]) -> list[Record]:
    """The last experiment that the table holds as it was measured, and one from the middle."""
    if not set(KEYS) <= set(stored.columns):
        return []
    stored = stored[stored["seed"].isin([seed for grid in grids for seed in end_seeds(grid.seeds)])]

    def samples_among(pairs: list[tuple[str, str]]) -> Iterator[Record]:
        for problem, label in reversed(pairs):
            for number, grid in enumerate(grids):
                recorded = {
                    (each.problem_name, str(name)) for name, each in grid.experiments if each.cacheable
                }
                if (problem, label) in recorded and identical(
                    rows_of(stored, problem, label), rows_of(end_runs[number], problem, label)
                ):
                    yield {"run": number, "problem": problem, "method": label}

    pairs = list(dict.fromkeys(zip(stored["problem"], stored["method"].astype(str), strict=True)))
    halves = pairs[: len(pairs) // 2], pairs[len(pairs) // 2 :]
    return [sample for half in halves for sample in islice(samples_among(half), 1)]
