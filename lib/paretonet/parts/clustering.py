"""RPSGAe's clustering: the order in which a population gives up its members as it is reduced.

The distance of two solutions is their largest difference over the objectives, in indifference limits.
"""

import numpy as np
from numba import njit

from paretonet.parts.arrays import PENALTY, Indices, Matrix, Vector
from paretonet.parts.dominance import front_numbers, within_fronts


def in_limits(F: Matrix, indifference: float) -> Matrix:
    """Objectives in units of the indifference limit, which is a share of each objective's range."""
    return _in_limits(F, float(indifference), PENALTY)


def clustered_order(Z: Matrix) -> Indices:
    """Rows from best to worst, so that the first n are the population reduced to n. Z is from `in_limits`.

    Dominance comes first. Within a front, the later a member is merged away, the better it is.
    """
    front = front_numbers(Z)
    return within_fronts(-_merge_heights(Z, front, within_fronts(Z[:, 0].copy(), front)), front)


def niche_counts(Z: Matrix) -> Vector:
    """Fitness sharing: each solution within the limits counts, the more the nearer, and itself counts 1."""
    return _niche_counts(Z, Z[:, 0].argsort(kind="stable"))


@njit(cache=True)
def _in_limits(F: Matrix, indifference: float, penalty: float) -> Matrix:
    Z = F.copy()
    for k in range(F.shape[1]):
        low, high = np.inf, -np.inf
        for row in range(len(F)):
            if F[row, k] < penalty:
                low, high = min(low, F[row, k]), max(high, F[row, k])
        for row in range(len(F)):
            if F[row, k] < penalty:
                Z[row, k] = (F[row, k] - low) / (high - low) / indifference if high > low else 0.0
    return Z


@njit(cache=True, inline="always")
def _width(low: Matrix, high: Matrix, a: int, b: int) -> float:
    """The distance of the farthest members of two clusters, given the box around each."""
    width = 0.0
    for k in range(low.shape[1]):
        width = max(width, high[a, k] - low[b, k], high[b, k] - low[a, k])
    return width


@njit(cache=True)
def _niche_counts(Z: Matrix, rising: Indices) -> Vector:
    counts = np.ones(len(Z))
    for i, a in enumerate(rising):
        for j in range(i + 1, len(Z)):
            b = rising[j]
            if Z[b, 0] - Z[a, 0] >= 1:
                break
            shared = max(1 - _width(Z, Z, a, b), 0.0)
            counts[a] += shared
            counts[b] += shared
    return counts


@njit(cache=True)
def _merge_heights(Z: Matrix, front: Indices, rising: Indices) -> Vector:
    """For each row, the width of its cluster when it stops representing one: complete linkage in each front.

    Merging mutual nearest neighbours gives the same tree as always merging the closest pair. They are
    sought along `rising`, the rows by front and first objective, only as far as that objective allows.
    """
    n, objectives = Z.shape
    beside = np.full((n, 2), -1)  # the clusters before and after each, in its front
    extreme, best = np.zeros(n, np.bool_), np.full(objectives, rising[0] if n else 0)
    for i, row in enumerate(rising):
        for k in range(objectives):
            best[k] = row if Z[row, k] < Z[best[k], k] else best[k]
        if i + 1 < n and front[rising[i + 1]] == front[row]:
            beside[row, 1], beside[rising[i + 1], 0] = rising[i + 1], row
        else:
            for k in range(objectives):
                extreme[best[k]], best[k] = True, rising[min(i + 1, n - 1)]
    heights, size, total, low, high = np.full(n, np.inf), np.ones(n), Z.copy(), Z.copy(), Z.copy()
    chain = np.empty(n, np.intp)
    for start in rising:
        chain[0], depth = start, int(heights[start] == np.inf)
        while depth > 0:
            a = chain[depth - 1]
            b = previous = chain[depth - 2] if depth > 1 else -1
            gap = _width(low, high, a, b) if depth > 1 else np.inf
            for side in range(2):
                other = beside[a, side]
                while other >= 0 and abs(Z[other, 0] - Z[a, 0]) < gap:
                    width = _width(low, high, a, other)
                    if width < gap:
                        b, gap = other, width
                    other = beside[other, side]
            if b < 0:  # the front is one cluster
                break
            if b != previous:
                chain[depth], depth = b, depth + 1
                continue
            # An end of the front represents the merged cluster; otherwise whichever is nearer its centre.
            lead = 0.0
            for k in range(objectives):
                centre = (total[a, k] + total[b, k]) / (size[a] + size[b])
                lead += (Z[b, k] - centre) ** 2 - (Z[a, k] - centre) ** 2
            nearer = a < b if size[a] == size[b] == 1 else lead > 0
            stays, goes = (a, b) if (extreme[a] if extreme[a] != extreme[b] else nearer) else (b, a)
            heights[goes] = max(gap, 1.0)  # all merges within the limits are alike
            size[stays] += size[goes]
            for k in range(objectives):
                total[stays, k] += total[goes, k]
                low[stays, k], high[stays, k] = min(low[a, k], low[b, k]), max(high[a, k], high[b, k])
            for side in range(2):
                if beside[goes, side] >= 0:
                    beside[beside[goes, side], 1 - side] = beside[goes, 1 - side]
            depth -= 2
            if depth == 0:
                chain[0], depth = stays, 1
    return heights
