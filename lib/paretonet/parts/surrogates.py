"""A network with its scaling, in either direction: variables to objectives, or objectives to variables."""

from typing import Any, Self

import numpy as np
from numpy.random import Generator
from sklearn.preprocessing import MinMaxScaler, StandardScaler

from paretonet.parts.arrays import Matrix, Vector
from paretonet.parts.network import learn


def extent_of(values: Matrix) -> Matrix:
    """The least (row 0) and greatest (row 1) value of each column."""
    return np.array([values.min(axis=0), values.max(axis=0)])


def unit_box(columns: int) -> Matrix:
    """The extent from 0 to 1."""
    return np.outer([0, 1], np.ones(columns))


def span_of(extent: Matrix) -> Vector:
    """Each column's range, to divide by: 1 where it is constant."""
    return np.where(extent[1] > extent[0], extent[1] - extent[0], 1.0)


def widened(extent: Matrix, margin: float) -> Matrix:
    """The extent that puts this one at [margin, 1 - margin] of a sigmoid, which so can reach its ends."""
    return extent + np.outer([-1, 1], extent[1] - extent[0]) * margin / (1 - 2 * margin)


def approximation_error(predicted: Matrix, exact: Matrix) -> float:
    """Mean over solutions of the RMS error over criteria (Gaspar-Cunha and Vieira, eq. 7)."""
    return float(np.sqrt(np.mean((predicted - exact) ** 2, axis=1)).mean())


class ForwardModel:
    """Predicts objectives (Gaspar-Cunha and Vieira, section 5.1). `extent` is what maps to [0, 1]."""

    def __init__(
        self, network: Any, X: Matrix, F: Matrix, extent: Matrix, rng: Generator, earlier: Self | None = None
    ) -> None:
        # A positive quantity to maximise arrives negated; equation 16 is of the quantity itself.
        self._sign = np.where(extent[1] <= 0, -1.0, 1.0)
        least = (self._sign * extent).min(axis=0)
        # The paper's b is 1. We raise it only where the logarithm would be steep or undefined.
        self._b = np.where(least > -0.9, 1.0, np.maximum(1, -1e-12 * least) - least)
        self._inputs = StandardScaler().fit(X)  # equation 17
        self._outputs = MinMaxScaler().fit(self._logarithm(extent))
        self._map = learn(network, self._standardised(X), self.scaled(F), rng, earlier and earlier._map)  # type: ignore[has-type]

    def scaled(self, F: Matrix) -> Matrix:
        """Objectives as the network gives them: equation 16, then [0, 1]."""
        return self._logarithm(F) * self._outputs.scale_ + self._outputs.min_

    def _logarithm(self, F: Matrix) -> Matrix:
        return np.log(np.maximum(self._sign * F + self._b, 1e-12))

    def _standardised(self, X: Matrix) -> Matrix:
        # The scalers' own `transform` takes longer to check its input than a generation takes to run.
        return (X - self._inputs.mean_) / self._inputs.scale_

    def __call__(self, X: Matrix) -> Matrix:
        logs = self._outputs.data_min_ + self._map(self._standardised(X)) * self._outputs.data_range_
        return self._sign * (np.exp(np.minimum(logs, 200)) - self._b)  # other regressors have no bound


def invert(
    network: Any, F: Matrix, X: Matrix, targets: Matrix, criteria: Matrix, variables: Matrix, rng: Generator
) -> Matrix:
    """The variables that a network trained from F to X gives for the targets.

    `criteria` and `variables` are the extents that map to [0, 1] on either side.
    """
    span = span_of(criteria)
    inverse = learn(network, (F - criteria[0]) / span, (X - variables[0]) / span_of(variables), rng)
    return variables[0] + inverse((targets - criteria[0]) / span) * (variables[1] - variables[0])
