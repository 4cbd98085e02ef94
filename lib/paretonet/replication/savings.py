"""Evaluations saved at equal quality, from tables of S-metric curves on one problem."""

from collections.abc import Sequence

import numpy as np
import pandas as pd

from paretonet.parts.arrays import Matrix, Vector
from paretonet.replication.intervals import Estimate, estimate, resampled_means

BASELINE = "RPSGAe"
EARLY_LEVELS = (2000, 4000, 6000, 8000, 10_000)  # section 5.3 has the curves merge after these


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


def column_at(table: pd.DataFrame, evaluations: int, baseline: str = BASELINE) -> str:
    """The S-metric at the usual reference point or, where the baseline's is still zero, at the far one."""
    near = curves(table, baseline).mean()
    return "s_metric" if np.interp(evaluations, near.index, near) > 0 else "s_far"


def resampled_costs(
    table: pd.DataFrame,
    method: str,
    at: int,
    baseline: str = BASELINE,
    *,
    level: float | None = None,
    column: str | None = None,
    sample: int | None = None,
) -> tuple[Vector, Vector]:
    """The evaluations that a method's mean curve, and the baseline's, need to reach the baseline's at `at`.

    Entry 0 is of the runs as they are, and the others are of resampled runs. `level` replaces the
    baseline's. A curve that never gets there is charged its whole budget, which flatters it.
    """
    column = column or column_at(table, at, baseline)
    ours, theirs = curves(table, method, column), curves(table, baseline, column)
    theirs = theirs.loc[ours.index]
    S_ours, S_theirs = resampled_means(ours, sample), resampled_means(theirs, sample)
    levels = S_theirs[:, np.abs(theirs.columns - at).argmin()] if level is None else level
    cost, baseline_cost = (
        np.minimum(evaluations_to_reach(grid.to_numpy(), S, levels), grid[-1])
        for grid, S in ((ours.columns, S_ours), (theirs.columns, S_theirs))
    )
    return cost, np.where(baseline_cost > 0, baseline_cost, np.nan)  # a level of zero says nothing


def resampled_saving(
    table: pd.DataFrame,
    method: str,
    levels: Sequence[int] = EARLY_LEVELS,
    baseline: str = BASELINE,
    *,
    column: str | None = None,
    sample: int | None = None,
) -> Vector:
    """100 (1 - the method's evaluations / the baseline's), as the median over the baseline's levels."""
    costs = [resampled_costs(table, method, at, baseline, column=column, sample=sample) for at in levels]
    savings = np.ma.masked_invalid([100 * (1 - ours / theirs) for ours, theirs in costs])
    return np.ma.median(savings, axis=0).filled(np.nan)


def saving(
    table: pd.DataFrame, method: str, levels: Sequence[int] = EARLY_LEVELS, baseline: str = BASELINE
) -> Estimate:
    """The saving in per cent of the baseline's evaluations (Table 3's scale), with its interval."""
    return estimate(resampled_saving(table, method, levels, baseline))


def on_equation_18(saving: Vector | float) -> Vector | float:
    """A saving as a share of the network method's evaluations instead: 26% becomes 35%."""
    return 100 * saving / (100 - saving)


def savings_by_level(
    table: pd.DataFrame, methods: Sequence[str], levels: Sequence[int], baseline: str = BASELINE
) -> pd.DataFrame:
    """A row a problem, method and level, with the runs that never get there. `bound`: nor does their mean."""
    rows = []
    for problem, part in table.groupby("problem", sort=False):
        for method in methods:
            for at in levels:
                column = column_at(part, at, baseline)
                theirs = curves(part, baseline, column).mean()
                level, final = np.interp(at, theirs.index, theirs), curves(part, method, column).iloc[:, -1]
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
