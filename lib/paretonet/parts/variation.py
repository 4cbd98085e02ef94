"""Crossover and mutation in the unit box, on real numbers or on Gray-coded bit strings."""

import numpy as np
from numba import njit
from numpy.random import Generator

from paretonet.parts.arrays import Matrix

CODINGS = ("real", "gray")
BITS = 20  # a variable
_TOP = 2**BITS - 1
_CROSSOVER_INDEX, _MUTATION_INDEX = 15, 20


def breed(parents: Matrix, coding: str, crossover: float, mutation: float, rng: Generator) -> Matrix:
    """A child a parent; neighbouring rows mate. `mutation` is the rate per variable in either coding."""
    return (_breed_reals if coding == "real" else _breed_bits)(
        parents, float(crossover), float(mutation), rng
    )


def representable(X: Matrix, coding: str) -> Matrix:
    """The nearest points that the coding can hold."""
    X = X.clip(0, 1)
    return X if coding == "real" else np.rint(X * _TOP) / _TOP


@njit(cache=True, error_model="numpy")
def _skip(rate: float, rng: Generator) -> int:
    """How many genes pass before the next that mutates: one draw a mutation, not one a gene."""
    return int(min(np.log1p(-rng.random()) / np.log1p(-rate), 1e15)) if rate > 0 else 10**15


@njit(cache=True, error_model="numpy")
def _spread(room: float, u: float) -> float:
    """The children's distance over the parents', given the room to the bound in half parent distances."""
    mass = 2 - (1 / (1 + room)) ** (_CROSSOVER_INDEX + 1)
    return (u * mass if u * mass <= 1 else 1 / (2 - u * mass)) ** (1 / (_CROSSOVER_INDEX + 1))


@njit(cache=True, error_model="numpy")
def _breed_reals(parents: Matrix, crossover: float, mutation: float, rng: Generator) -> Matrix:
    """Simulated binary crossover and polynomial mutation, both in their bounded forms (Deb 2001)."""
    X = parents.copy()
    for a in range(0, len(X) - 1, 2):
        if rng.random() >= crossover:
            continue
        for k in range(X.shape[1]):
            low, high, coin = min(X[a, k], X[a + 1, k]), max(X[a, k], X[a + 1, k]), rng.random()
            if coin < 0.5 and high - low > 1e-14:
                half, u, swap = (high - low) / 2, rng.random(), int(coin < 0.25)
                X[a + swap, k] = max(low + half - half * _spread(low / half, u), 0.0)
                X[a + 1 - swap, k] = min(low + half + half * _spread((1 - high) / half, u), 1.0)
    genes, power = X.reshape(-1), _MUTATION_INDEX + 1
    gene = _skip(mutation, rng)
    while gene < len(genes):
        x, u = genes[gene], rng.random()
        if u < 0.5:
            x += (2 * u + (1 - 2 * u) * (1 - x) ** power) ** (1 / power) - 1
        else:
            x += 1 - (2 * (1 - u) + (2 * u - 1) * x**power) ** (1 / power)
        genes[gene] = min(max(x, 0.0), 1.0)
        gene += 1 + _skip(mutation, rng)
    return X


@njit(cache=True)
def _breed_bits(parents: Matrix, crossover: float, mutation: float, rng: Generator) -> Matrix:
    """Two-point crossover and bit flips, on the variables' Gray codes laid end to end."""
    levels = np.rint(parents * _TOP).astype(np.int64)
    codes = levels ^ (levels >> 1)
    length = BITS * codes.shape[1]
    for a in range(0, len(codes) - 1, 2):
        if rng.random() < crossover:
            first = 1 + int(rng.random() * (length - 1))
            second = 1 + (first + int(rng.random() * (length - 2))) % (length - 1)  # any other cut
            for place in range(min(first, second), max(first, second)):
                k = place // BITS
                differs = (codes[a, k] ^ codes[a + 1, k]) & (1 << (BITS - 1 - place % BITS))
                codes[a, k] ^= differs
                codes[a + 1, k] ^= differs
    genes = codes.reshape(-1)
    place = _skip(mutation / BITS, rng)
    while place < BITS * len(genes):
        genes[place // BITS] ^= 1 << (place % BITS)
        place += 1 + _skip(mutation / BITS, rng)
    for shift in (1, 2, 4, 8, 16):  # from Gray code back to binary
        for gene in range(len(genes)):
            genes[gene] ^= genes[gene] >> shift
    return codes / _TOP
