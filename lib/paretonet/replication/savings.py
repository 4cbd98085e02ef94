"""Evaluations saved at equal quality, from tables of S-metric curves on one problem."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from paretonet.parts.arrays import Matrix, Vector
from paretonet.replication.intervals import Estimate, estimate, resampled_means

BASELINE = "RPSGAe"
EARLY_LEVELS = (2000, 4000, 6000, 8000, 10_000)  # section 5.3 has the curves merge after these


def early_levels(budget: int) -> list[int]:
    """Those of EARLY_LEVELS that a run of this budget passes, or else its middle."""
    return [level for level in EARLY_LEVELS if level < budget] or [budget // 2]


def curves(
    table: pd.DataFrame, method: str, column: str = "s_metric", by: str = "evaluations"
) -> pd.DataFrame:
    """One method's values, a row a seed and a column a step."""
    return table[table["method"] == method].pivot(index="seed", columns=by, values=column)


def evaluations_to_reach(grid: Vector, S: Matrix, level: Vector | float) -> Vector:
    """Where each rising row of S first reaches its level, interpolated; infinite if it never does."""
    grid, S, rows = np.r_[0, grid], np.column_stack([np.zeros(len(S)), S]), np.arange(len(S))
    reached = np.reshape(level, (-1, 1)) * (1 - 1e-12) <= S
    after = np.maximum(reached.argmax(axis=1), 1)
    low, high = S[rows, after - 1], S[rows, after]
    share = np.clip((level - low) / np.where(high > low, high - low, 1), 0, 1)
    return np.where(reached.any(axis=1), grid[after - 1] + share * (grid[after] - grid[after - 1]), np.inf)


def values_at(table: pd.DataFrame, method: str, evaluations: int, column: str) -> Vector:
    """Each run's S-metric after so many evaluations."""
    S = curves(table, method, column)
    if evaluations > S.columns[-1]:
        raise ValueError(f"the runs of {method} end at {S.columns[-1]} evaluations, before {evaluations}")
    return np.array([np.interp(evaluations, S.columns, run) for run in S.to_numpy()])


def column_at(table: pd.DataFrame, evaluations: int, baseline: str = BASELINE) -> str:
    """The S-metric at the usual reference point, or at the far one while the baseline's median is zero."""
    return "s_metric" if np.median(values_at(table, baseline, evaluations, "s_metric")) > 0 else "s_far"


def resampled_costs(
    table: pd.DataFrame, method: str, at: int | float, baseline: str = BASELINE, column: str | None = None
) -> tuple[Vector, Vector]:
    """The evaluations that a method's mean curve, and the baseline's, need to reach a level.

    The level is the baseline's after `at` evaluations or, if `at` is a float, that S-metric. Entry 0 is of
    the runs as they are, and the others of resampled runs. A curve that never gets there costs infinity.
    """
    table = table[table["seed"].isin(table.loc[table["method"] == method, "seed"].unique())]
    if isinstance(at, float):
        column, level = "s_metric", np.full(1, at)
    else:
        column = column or column_at(table, at, baseline)
        level = resampled_means(values_at(table, baseline, at, column))
    ours, theirs = (
        evaluations_to_reach(S.columns.to_numpy(), resampled_means(S), level)
        for S in (curves(table, method, column), curves(table, baseline, column))
    )
    return ours, np.where((theirs > 0) & (theirs < np.inf), theirs, np.nan)  # else there is no comparison


def _resampled_savings(
    table: pd.DataFrame, method: str, levels: Sequence[int | float], baseline: str, column: str | None
) -> tuple[Vector, Vector]:
    """The most and the least that the saving can be, which differ where the method never reaches a level."""
    ours, theirs = np.array([resampled_costs(table, method, at, baseline, column) for at in levels]).swapaxes(
        0, 1
    )
    budget = table.loc[table["method"] == method, "evaluations"].max()
    most, least = (
        pd.DataFrame(100 * (1 - np.minimum(ours, cap) / theirs)).median().to_numpy() for cap in (budget, 1e30)
    )
    return most, np.where(least < most, -np.inf, most)


def resampled_saving(
    table: pd.DataFrame, method: str, levels: Sequence[int | float] = EARLY_LEVELS, baseline: str = BASELINE
) -> Vector:
    """`saving` for each resample, to combine with others. A curve that never gets there costs its budget."""
    return _resampled_savings(table, method, levels, baseline, None)[0]


def saving(
    table: pd.DataFrame,
    method: str,
    levels: Sequence[int | float] = EARLY_LEVELS,
    baseline: str = BASELINE,
    column: str | None = None,
) -> Estimate:
    """100 (1 - the method's evaluations / the baseline's), as the median over the baseline's levels.

    If the method may never reach them, the interval is open below, and the value is an upper bound.
    """
    most, least = _resampled_savings(table, method, levels, baseline, column)
    return estimate(most)._replace(low=-np.inf) if np.isinf(least).mean() > 0.025 else estimate(most)


def on_equation_18(saving: Estimate) -> Estimate:
    """A saving as a share of the network method's evaluations instead: 26% becomes 35%."""
    return Estimate(*(100 * 100 / (100 - value) - 100 for value in saving))


def resampled_gain(table: pd.DataFrame, method: str, at: int) -> Vector:
    """By how many per cent the mean S-metric exceeds the baseline's after `at` evaluations."""
    column = column_at(table, at)
    ours, theirs = (resampled_means(values_at(table, label, at, column)) for label in (method, BASELINE))
    return 100 * (ours / np.where(theirs > 0, theirs, np.nan) - 1)


def savings_by_level(
    table: pd.DataFrame, methods: Sequence[str], levels: Sequence[int], baseline: str = BASELINE
) -> pd.DataFrame:
    """A row a problem, method and level, with the runs that never get there. `bound`: nor does their mean."""
    rows = []
    for problem, part in table.groupby("problem", sort=False):
        for method in methods:
            for at in levels:
                column = column_at(part, at, baseline)
                level, final = (
                    values_at(part, baseline, at, column).mean(),
                    curves(part, method, column).iloc[:, -1],
                )
                value, low, high = saving(part, method, [at], baseline)
                rows.append(
                    {
                        "problem": problem,
                        "method": method,
                        "level": at,
                        "saving": value,
                        "low": low,
                        "high": high,
                    }
                    | {"reference": "far" if column == "s_far" else "usual"}
                    | {"never": int((final < level).sum()), "bound": bool(final.mean() < level)}
                )
    return pd.DataFrame(rows)
