"""The score: the feasible points' hypervolume as a share of the true front's.

Objectives are scaled by the true front's ideal and nadir points, and the reference point is at 1.1.
"""

from functools import cache

import moocore
import numpy as np
from ours import run_ours
from problems import CASES, Case, Matrix

import paretonet as pn
from paretonet.parts.indicators import running_hypervolume


def objectives(case: Case, values: Matrix) -> Matrix:
    """Infinite in the rows that failed or break a constraint."""
    F, G = np.hsplit(values, [case.objectives])
    return np.where(((G <= 0).all(axis=1) & np.isfinite(F).all(axis=1))[:, None], F, np.inf)


@cache
def frame(problem: str) -> tuple[Matrix, Matrix, float]:
    """The true front's ideal point, extent and hypervolume. A long run stands in for an unknown front."""
    case = CASES[problem]
    front = case.front
    if front is None:
        front = objectives(case, np.array(run_ours(pn.NSGA2(population=400), case, 0, 200_000).values))
    front = moocore.filter_dominated(front[np.isfinite(front[:, 0])])
    ideal, extent = front.min(axis=0), np.ptp(front, axis=0)
    return ideal, extent, pn.hypervolume((front - ideal) / extent, np.full(case.objectives, 1.1))


def scores(problem: str, values: Matrix) -> Matrix:
    """After each evaluation."""
    ideal, extent, volume = frame(problem)
    F = (objectives(CASES[problem], values) - ideal) / extent
    return running_hypervolume(F, np.arange(1, len(F) + 1), np.full(len(ideal), 1.1)) / volume
