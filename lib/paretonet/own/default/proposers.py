"""Cheap guesses at the next point, for the forward model to screen.

Each takes the best points so far, their scaled objectives, how many guesses to make, and a generator.
"""

from collections.abc import Callable

import numpy as np
from numpy.random import Generator
from scipy.spatial.distance import cdist

from paretonet.parts.arrays import Matrix

Proposer = Callable[[Matrix, Matrix, int, Generator], Matrix]


def anywhere(X: Matrix, F: Matrix, count: int, rng: Generator) -> Matrix:
    return rng.random((count, X.shape[1]))


def offspring(X: Matrix, F: Matrix, count: int, rng: Generator) -> Matrix:
    """A good point, with a few variables drawn afresh or taken from another."""
    parents, mates = X[rng.integers(len(X), size=(2, count))]
    donors = np.where(rng.random((count, 1)) < 0.7, rng.random(parents.shape), mates)
    draws = rng.random(parents.shape)
    changed = draws <= np.maximum(draws.min(axis=1, keepdims=True), 1 / X.shape[1])
    return np.where(changed, donors, parents)


def gap(X: Matrix, F: Matrix, count: int, rng: Generator) -> Matrix:
    """Relocation: on the line through two neighbours on the front, between them or a little past one."""
    first = rng.integers(len(X), size=count)
    nearest = cdist(F[first], F).argsort(axis=1, kind="stable")
    second = nearest[np.arange(count), rng.integers(1, 2 * F.shape[1] + 1, count) % len(X)]
    return X[first] + rng.uniform(-0.5, 1, (count, 1)) * (X[second] - X[first])


PROPOSERS = (offspring, gap, anywhere)


def probes(X: Matrix, taken: Matrix, rng: Generator, count: int = 8) -> Matrix:
    """Good points with one variable redrawn, mostly one that varies along the front; the loneliest first."""
    points, variance = X[rng.integers(len(X), size=count)], X.var(axis=0) + 1e-6
    points[np.arange(count), rng.choice(X.shape[1], count, p=variance / variance.sum())] = rng.random(count)
    return points[np.argsort(-cdist(points, taken).min(axis=1), kind="stable")]
