"""Names for the arrays that pass between all layers."""

import numpy as np
from numpy.typing import NDArray

Matrix = NDArray[np.float64]  # a row a solution: X holds variables, F objectives
Vector = NDArray[np.float64]
Indices = NDArray[np.intp]
Mask = NDArray[np.bool_]

# Infeasible and failed solutions score at least this on every objective, so that plain dominance
# puts them behind all feasible ones.
PENALTY = 1e100


def usable(F: Matrix) -> Mask:
    """Which rows hold true objective values rather than a penalty."""
    return F[:, 0] < PENALTY
