"""The forward model's covariance, a product over variables of 1 - w + w·Matérn(rate·distance).

Small weights w make the variables' effects add up, which few points suffice to learn; weights near 1 let
them interact. This is the ANOVA kernel of Stitson et al. (1999), with Matérn 7/2 factors.
"""

import numpy as np
from numba import njit

from paretonet.parts.arrays import Matrix, Vector

_compiled = njit(cache=True, fastmath=True, error_model="numpy")


@_compiled
def _matern(r: float, decay: float) -> tuple[float, float]:
    """The correlation at a stretched distance r, given exp(-r), and its rate of fall over r."""
    return (1 + r + r * r * (0.4 + r * (1 / 15))) * decay, (0.2 + r * (0.2 + r * (1 / 15))) * decay


@_compiled
def stretch(X: Matrix, rate: Vector) -> Matrix:
    """z = rate·x, exp(z) and exp(-z), a row a variable, which spares the inner loops an exponential."""
    Z = np.empty((3, X.shape[1], len(X)))
    for i in range(X.shape[1]):
        for a in range(len(X)):
            Z[0, i, a] = rate[i] * X[a, i]
            Z[1, i, a] = np.exp(Z[0, i, a])
            Z[2, i, a] = 1 / Z[1, i, a]
    return Z


@_compiled
def covariance(A: Matrix, B: Matrix, weight: Vector) -> Matrix:
    """Between each of the stretched points A and each of B."""
    K = np.ones((A.shape[2], B.shape[2]))
    for a in range(len(K)):
        for i in range(len(weight)):
            z, up, down, w = A[0, i, a], A[1, i, a], A[2, i, a], weight[i]
            for b in range(K.shape[1]):
                near, _ = _matern(abs(z - B[0, i, b]), min(up * B[2, i, b], down * B[1, i, b]))
                K[a, b] *= 1 - w + w * near
    return K


@_compiled
def slopes_by_position(A: Matrix, B: Matrix, weight: Vector, terms: Matrix) -> Matrix:
    """The slope of each row's sum of `terms`, which are multiples of the covariances, by that row's z."""
    slopes = np.empty((len(terms), len(weight)))
    for a in range(len(terms)):
        for i in range(len(weight)):
            z, up, down, w, total = A[0, i, a], A[1, i, a], A[2, i, a], weight[i], 0.0
            for b in range(terms.shape[1]):
                near, fall = _matern(abs(z - B[0, i, b]), min(up * B[2, i, b], down * B[1, i, b]))
                total += terms[a, b] * (B[0, i, b] - z) * fall / (1 - w + w * near)
            slopes[a, i] = w * total
    return slopes


@_compiled
def slopes_by_setting(A: Matrix, weight: Vector, terms: Matrix) -> Matrix:
    """The slopes of the sum of symmetric `terms` by each log rate (row 0) and each logit weight (row 1)."""
    slopes = np.zeros((2, len(weight)))
    for a in range(len(terms)):
        for i in range(len(weight)):
            z, up, down, w, by_rate, by_weight = A[0, i, a], A[1, i, a], A[2, i, a], weight[i], 0.0, 0.0
            for b in range(a):
                r = abs(z - A[0, i, b])
                near, fall = _matern(r, min(up * A[2, i, b], down * A[1, i, b]))
                share = terms[a, b] / (1 - w + w * near)
                by_rate += share * r * r * fall
                by_weight += share * (1 - near)
            slopes[0, i] -= 2 * w * by_rate
            slopes[1, i] -= 2 * w * (1 - w) * by_weight
    return slopes
