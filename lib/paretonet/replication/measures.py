"""What is kept of each run. Only exact values are scored."""

import numpy as np
from numpy.typing import ArrayLike

from paretonet.driver.result import Result
from paretonet.parts.arrays import Indices, Vector
from paretonet.parts.indicators import hypervolume, non_dominated
from paretonet.parts.problem import Benchmark

Columns = dict[str, ArrayLike]


def far_reference(problem: Benchmark) -> Vector:
    """A tenth of each objective's range beyond its worst value, so that every solution scores."""
    assert problem.extent is not None
    low, high = problem.extent
    return np.where(problem.signs > 0, high, low) + 0.1 * (high - low) * problem.signs


def best_s_metric(problem: Benchmark, far: bool = False) -> float:
    """The S-metric of the true front."""
    return hypervolume(problem.true_front(100_000), far_reference(problem) if far else problem.reference)


def _s_metrics(result: Result, counts: Indices) -> Columns:
    far = result.s_metric(counts, far_reference(result.problem))
    return {"evaluations": counts, "s_metric": result.s_metric(counts), "s_far": far}


def by_evaluations(result: Result, step: int = 200) -> Columns:
    """The S-metric of all exact evaluations so far, at both reference points, after every `step` of them."""
    return _s_metrics(result, np.arange(step, result.evaluations + 1, step))


def by_generation(result: Result, step: int = 1) -> Columns:
    """The same after every `step`-th generation."""
    generations = np.arange(step, len(result.counts) + 1, step)
    return {"generation": generations, **_s_metrics(result, result.counts[generations - 1])}


def final_archive(result: Result) -> Columns:
    """The distinct non-dominated members of the final archive, with the run's count of evaluations."""
    assert result.run.archive is not None
    F = result.run.archive[1]
    F = np.unique(F[non_dominated(F)], axis=0)
    return {"evaluations": result.evaluations, "f1": F[:, 0], "f2": F[:, 1]}
