"""Stand-ins for the network, to learn whether a gain is the network's."""

from dataclasses import dataclass
from typing import Self

import numpy as np
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin

from paretonet.methods.relocation import Relocation
from paretonet.parts.arrays import Matrix
from paretonet.parts.variation import representable


class Uninformed(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """Ignores its data. It predicts uniform noise in [0, 1] or, if one is given, a constant."""

    def __init__(self, constant: float | None = None, random_state: int | None = None) -> None:
        self.constant, self.random_state = constant, random_state

    def fit(self, X: Matrix, y: Matrix) -> Self:
        self.outputs_, self.rng_ = y.shape[1], np.random.default_rng(self.random_state)
        return self

    def predict(self, X: Matrix) -> Matrix:
        shape = len(X), self.outputs_
        return self.rng_.random(shape) if self.constant is None else np.full(shape, self.constant)


@dataclass(frozen=True, kw_only=True)
class InterpolatedRelocation(Relocation):
    """Relocation with no network: the variables are interpolated along the front, as the targets are."""

    def propose(self, X: Matrix, F: Matrix, targets: Matrix, rng: np.random.Generator) -> Matrix:
        order = F[:, 0].argsort()
        columns = [np.interp(targets[:, 0], F[order, 0], column) for column in X[order].T]
        return representable(np.column_stack(columns), self.ga.coding)
