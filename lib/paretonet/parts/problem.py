"""A benchmark problem: bounds, directions and a vectorised function."""

from collections.abc import Callable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import ArrayLike

from paretonet.parts.arrays import Matrix, Vector


@dataclass(frozen=True, eq=False)
class Benchmark:
    """A problem that is cheap enough to evaluate a whole population in one call."""

    name: str
    function: Callable[[Matrix], Matrix] = field(repr=False)
    lower: Vector = field(repr=False)
    upper: Vector = field(repr=False)
    objectives: dict[str, str]  # name -> "min" or "max"
    reference: Vector = field(repr=False)  # the S-metric's reference point, in the problem's units and signs
    # Least (row 0) and greatest (row 1) value of each objective in the box, where known (section 5.1).
    extent: Matrix | None = field(default=None, repr=False)
    front: Callable[[int], Matrix] | None = field(default=None, repr=False)
    names: tuple[str, ...] = field(default=(), repr=False)  # of the variables; x1, x2, ... if empty

    @property
    def variables(self) -> list[str]:
        return list(self.names) or [f"x{i + 1}" for i in range(len(self.lower))]

    @property
    def signs(self) -> Vector:
        """Multiplying by these turns every objective into one to minimise, and back."""
        return np.array([1.0 if direction == "min" else -1.0 for direction in self.objectives.values()])

    def evaluate(self, X: ArrayLike) -> Matrix:
        """(n, variables) -> (n, objectives), in the problem's own units and signs."""
        X = np.atleast_2d(np.asarray(X, dtype=float))
        if X.ndim != 2 or X.shape[1] != len(self.lower):
            raise ValueError(f"{self.name} takes rows of {len(self.lower)} variables, not shape {X.shape}")
        outside = ~((self.lower <= X) & (self.upper >= X))
        if outside.any():
            row, column = np.argwhere(outside)[0]
            raise ValueError(
                f"{self.variables[column]} = {X[row, column]} in row {row} is outside "
                f"[{self.lower[column]:g}, {self.upper[column]:g}]"
            )
        return self.function(X)

    def true_front(self, points: int = 1000) -> Matrix:
        """Up to `points` objective vectors along the Pareto front."""
        if self.front is None:
            raise ValueError(f"the true front of {self.name} is not known")
        return self.front(points)
