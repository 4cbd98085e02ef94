"""Non-dominated sorting and NSGA-II's crowding distance (Deb et al. 2000). Everything is minimised."""

import numpy as np
from numba import njit

from paretonet.parts.arrays import Indices, Matrix, Vector


@njit(cache=True)
def _precedes(F: Matrix, a: int, b: int) -> bool:
    for k in range(F.shape[1]):
        if F[a, k] != F[b, k]:
            return F[a, k] < F[b, k]
    return False


@njit(cache=True)
def _dominates(F: Matrix, a: int, b: int) -> bool:
    no_worse, better = True, False
    for k in range(F.shape[1]):
        no_worse &= F[a, k] <= F[b, k]
        better |= F[a, k] < F[b, k]
    return no_worse and better


@njit(cache=True)
def _argsort(values: Vector) -> Indices:
    return np.argsort(values, kind="mergesort")


@njit(cache=True)
def front_numbers(F: Matrix) -> Indices:
    """0 for the non-dominated rows, 1 for those that only they dominate, and so on.

    In lexicographic order a row can only be dominated by earlier ones, so its front is found by bisection.
    """
    order = _argsort(F[:, 0].copy())
    for i in range(1, len(F)):
        while i > 0 and _precedes(F, order[i], order[i - 1]):
            order[i], order[i - 1] = order[i - 1], order[i]
            i -= 1
    number = np.empty(len(F), np.intp)
    newest = np.empty(len(F), np.intp)  # each front is a chain from its newest member back
    before = np.empty(len(F), np.intp)
    fronts = 0
    for row in order:
        low, high = 0, fronts
        while low < high:
            middle = (low + high) // 2
            member = newest[middle]
            while member >= 0 and not _dominates(F, member, row):
                # With two objectives, no member can dominate the row unless the newest does.
                member = before[member] if F.shape[1] > 2 else -1
            low, high = (middle + 1, high) if member >= 0 else (low, middle)
        before[row] = newest[low] if low < fronts else -1
        number[row], newest[low], fronts = low, row, max(fronts, low + 1)
    return number


@njit(cache=True)
def crowding_distances(F: Matrix, front: Indices) -> Vector:
    """Over all objectives, the gap between a row's neighbours in its front; infinite at the ends."""
    distance = np.zeros(len(F))
    for k in range(F.shape[1]):
        order = within_fronts(F[:, k].copy(), front)
        first = 0
        for last in range(len(F)):
            if last + 1 == len(F) or front[order[last + 1]] != front[order[last]]:
                span = F[order[last], k] - F[order[first], k]
                distance[order[first]] = distance[order[last]] = np.inf
                for i in range(first + 1, last if span > 0 else 0):
                    distance[order[i]] += (F[order[i + 1], k] - F[order[i - 1], k]) / span
                first = last + 1
    return distance


@njit(cache=True)
def within_fronts(key: Vector, front: Indices) -> Indices:
    """Rows front by front, and by rising key within each (a counting sort on top of a stable one)."""
    start = np.zeros(len(key) + 1, np.intp)
    for number in front:
        start[number + 1] += 1
    for number in range(len(key)):
        start[number + 1] += start[number]
    order = np.empty(len(key), np.intp)
    for row in _argsort(key):
        order[start[front[row]]] = row
        start[front[row]] += 1
    return order


@njit(cache=True)
def crowded_order(F: Matrix) -> Indices:
    """Rows from best to worst by the crowded comparison: lower front first, then more room."""
    front = front_numbers(F)
    return within_fronts(-crowding_distances(F, front), front)
