"""95% intervals, by resampling runs."""

from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import stdtrit

from paretonet.parts.arrays import Matrix, Vector

RESAMPLES = 2000


class Estimate(NamedTuple):
    value: float
    low: float
    high: float

    def __format__(self, spec: str) -> str:
        spec = spec or ".0f"
        low, high = f"{self.low:{spec}}", f"{self.high:{spec}}"
        interval = f"at most {high}" if self.low == -np.inf else f"{low} to {high}"
        return f"{self.value:{spec}} ({interval})"


def resampled_means(values: ArrayLike) -> Matrix:
    """Row 0 is the mean over runs (the first axis); the other rows are means of runs drawn with replacement.

    Equally many runs are always drawn alike, so tables that share their seeds stay paired.
    """
    values = np.asarray(values, dtype=float)
    runs = len(values)
    # With few runs, drawing as many as there are gives too narrow an interval. Fewer draws match Student's.
    sample = max(1, round((runs - 1) * (1.96 / stdtrit(max(runs - 1, 1), 0.975)) ** 2))
    draws = np.random.default_rng(0).multinomial(sample, np.full(runs, 1 / runs), RESAMPLES)
    # einsum, unlike BLAS, adds in the same order on any number of threads.
    return np.einsum("br,r...->b...", np.vstack([np.full(runs, 1 / runs), draws / sample]), values)


def estimate(statistic: Vector) -> Estimate:
    """A statistic of each row of `resampled_means`, as its value and percentile interval."""
    drawn = statistic[1:][~np.isnan(statistic[1:])]
    low, high = np.percentile(drawn, [2.5, 97.5], method="nearest") if len(drawn) else (np.nan, np.nan)
    return Estimate(float(statistic[0]), float(low), float(high))


def mean_of(values: ArrayLike) -> Estimate:
    return estimate(resampled_means(values))


def bands(statistics: Matrix) -> dict[str, Vector]:
    """`estimate` for each column, as the columns value, low and high."""
    return dict(zip(Estimate._fields, np.array([estimate(column) for column in statistics.T]).T, strict=True))
