"""RPSGAe's clustering: the order in which a population gives up its members as it is reduced."""

import numpy as np
from numba import njit

from paretonet.parts.arrays import Indices, Matrix, Vector, usable
from paretonet.parts.dominance import front_numbers


def in_limits(F: Matrix, indifference: float) -> Matrix:
    """Objectives in units of the indifference limit, which is a share of each objective's range."""
    return _in_limits(F, usable(F), indifference)


def clustered_order(Z: Matrix) -> Indices:
    """Rows from best to worst, so that the first n are the population reduced to n. Z is from `in_limits`.

    Dominance comes first. Within a front, the later a member is merged away, the better it is.
    """
    front = front_numbers(Z)
    return np.lexsort((-merge_heights(Z, front), front))


@njit(cache=True)
def _in_limits(F: Matrix, feasible: np.ndarray, indifference: float) -> Matrix:
    Z = F.copy()
    for k in range(F.shape[1]):
        low, high = np.inf, -np.inf
        for row in range(len(F)):
            if feasible[row]:
                low, high = min(low, F[row, k]), max(high, F[row, k])
        for row in range(len(F)):
            if feasible[row]:
                Z[row, k] = (F[row, k] - low) / (indifference * (high - low)) if high > low else 0.0
    return Z


@njit(cache=True)
def _distances(Z: Matrix) -> Matrix:
    """The largest difference over the objectives: within 1, two solutions are indifferent."""
    D = np.zeros((len(Z), len(Z)))
    for column in Z.T.copy():
        for a in range(len(Z)):
            for b in range(len(Z)):
                D[a, b] = max(D[a, b], abs(column[a] - column[b]))
    return D


@njit(cache=True)
def niche_counts(Z: Matrix) -> Vector:
    """Fitness sharing: each solution within the limits counts, the more the nearer, and itself counts 1."""
    D, counts = _distances(Z), np.zeros(len(Z))
    for a in range(len(Z)):
        for b in range(len(Z)):
            counts[b] += max(1 - D[a, b], 0.0)
    return counts


@njit(cache=True)
def merge_heights(Z: Matrix, front: Indices) -> Vector:
    """For each row, the width of its cluster when it stops representing one, with each front taken apart."""
    heights = np.empty(len(Z))
    for number in range(front.max() + 1):
        members = np.flatnonzero(front == number)
        heights[members] = _complete_linkage(Z[members])
    return heights


@njit(cache=True)
def _complete_linkage(Z: Matrix) -> Vector:
    """Merges mutual nearest neighbours, which gives the same tree as always merging the closest pair."""
    n, objectives = Z.shape
    D = _distances(Z)
    for a in range(n):
        D[a, a] = np.inf
    extreme = np.zeros(n, np.bool_)
    for k in range(objectives):
        extreme[Z[:, k].argmin()] = True
    heights, total, size = np.full(n, np.inf), Z.copy(), np.ones(n)
    alive, chain, depth = np.arange(n), np.empty(n, np.intp), 0
    for left in range(n, 1, -1):
        if depth == 0:
            chain[0], depth = alive[0], 1
        while True:
            a = chain[depth - 1]
            b = previous = chain[depth - 2] if depth > 1 else a
            gap = D[a, b]
            for other in alive[:left]:
                if D[a, other] < gap:
                    b, gap = other, D[a, other]
            if b == previous:
                break
            chain[depth], depth = b, depth + 1
        depth -= 2
        # An end of the front represents the merged cluster; otherwise whichever is nearer its centre.
        lead = 0.0
        for k in range(objectives):
            centre = (total[a, k] + total[b, k]) / (size[a] + size[b])
            lead += (Z[b, k] - centre) ** 2 - (Z[a, k] - centre) ** 2
        tie = size[a] == size[b] == 1
        a_stays = extreme[a] if extreme[a] != extreme[b] else (a < b if tie else lead > 0)
        stays, goes = (a, b) if a_stays else (b, a)
        heights[goes] = max(gap, 1.0)  # all merges within the limits are alike
        size[stays] += size[goes]
        for k in range(objectives):
            total[stays, k] += total[goes, k]
        for i in range(left):
            other = alive[i]
            D[stays, other] = D[other, stays] = max(D[a, other], D[b, other])
            if other == goes:
                place = i
        alive[place] = alive[left - 1]
    return heights
