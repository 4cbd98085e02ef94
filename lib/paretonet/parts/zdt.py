"""The ZDT problems (Gaspar-Cunha and Vieira, Table 1), and variants whose optimum lies elsewhere."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from paretonet.parts.arrays import Matrix, Vector
from paretonet.parts.checks import check_whole
from paretonet.parts.indicators import non_dominated
from paretonet.parts.problem import Benchmark


def _uneven(x1: Vector) -> Vector:
    return 1 - np.exp(-4 * x1) * np.sin(6 * np.pi * x1) ** 6


def _linear(rest: Matrix) -> Vector:
    return 1 + 9 * rest.sum(axis=1) / rest.shape[1]


def _rastrigin(rest: Matrix) -> Vector:
    return 1 + 10 * rest.shape[1] + (rest**2 - 10 * np.cos(4 * np.pi * rest)).sum(axis=1)


def _root(rest: Matrix) -> Vector:
    return 1 + 9 * (rest.sum(axis=1) / rest.shape[1]) ** 0.25


def _root_as_printed(rest: Matrix) -> Vector:
    """Kobayashi et al., Table 1, divide by 9 although they have two variables."""
    return 1 + 9 * (rest.sum(axis=1) / 9) ** 0.25


def _convex(f1: Vector, g: Vector) -> Vector:
    return 1 - np.sqrt(f1 / g)


def _concave(f1: Vector, g: Vector) -> Vector:
    return 1 - (f1 / g) ** 2


def _broken(f1: Vector, g: Vector) -> Vector:
    return 1 - np.sqrt(f1 / g) - f1 / g * np.sin(10 * np.pi * f1)


def inner_point(count: int) -> Vector:
    """An irregular point of [0.2, 0.8]^count: the optimum of x2, x3, ... in the variants."""
    return 0.2 + 0.6 * (0.6180339887 * np.arange(2, count + 2) % 1)


def _shift(rest: Matrix) -> Matrix:
    return np.abs(rest - inner_point(rest.shape[1]))


def _fold(rest: Matrix) -> Matrix:
    """0 at the inner point and 1 at both bounds, so that random points score as they did."""
    centre = inner_point(rest.shape[1])
    return np.maximum((centre - rest) / centre, (rest - centre) / (1 - centre))


def _wrap(rest: Matrix) -> Matrix:
    """Slides ZDT4's landscape around [-5, 5], which keeps its ripples and the scores of random points."""
    return (rest - 10 * inner_point(rest.shape[1]) + 10) % 10 - 5


@dataclass(frozen=True)
class ZDT:
    """f1 depends on x1 alone, g on the other variables, and f2 = g h(f1, g). The front has g = 1."""

    variables: int
    g: Callable[[Matrix], Vector]
    h: Callable[[Vector, Vector], Vector]
    f1: Callable[[Vector], Vector] = np.asarray
    bounds: tuple[float, float] = (0, 1)  # of x2, x3, ...
    move: Callable[[Matrix], Matrix] = np.asarray

    def __call__(self, X: Matrix) -> Matrix:
        F = np.empty((len(X), 2))
        F[:, 0] = f1 = self.f1(X[:, 0])
        g = self.g(self.move(X[:, 1:]))
        F[:, 1] = g * self.h(f1, g)
        return F

    def curve(self, g: float, points: int) -> Matrix:
        f1 = np.linspace(self.f1(np.linspace(0, 1, 100_001)).min(), 1, points)
        return np.column_stack([f1, g * self.h(f1, np.full(points, g))])

    def front(self, points: int) -> Matrix:
        F = self.curve(1.0, points)
        return F[non_dominated(F)]


FAMILY = {
    "zdt1": ZDT(30, _linear, _convex),
    "zdt2": ZDT(30, _linear, _concave),
    "zdt3": ZDT(30, _linear, _broken),
    "zdt4": ZDT(10, _rastrigin, _convex, bounds=(-5, 5)),
    "zdt6": ZDT(10, _root, _concave, _uneven),
    "zdt6-kobayashi": ZDT(2, _root_as_printed, _concave, _uneven),
}
FAMILY |= {
    f"{name}-moved": ZDT(z.variables, z.g, z.h, z.f1, z.bounds, _wrap if name == "zdt4" else _fold)
    for name, z in FAMILY.items()
}
FAMILY["zdt1-shifted"] = ZDT(10, _linear, _convex, move=_shift)


@cache
def _extent(name: str, variables: int) -> Matrix:
    zdt = FAMILY[name]
    # Each variable adds to g on its own, so the worst value of one is the worst of all.
    grid = np.linspace(*zdt.bounds, 1001)
    worst_g = zdt.g(np.repeat(grid[:, None], variables - 1, axis=1)).max()
    return np.array([zdt.front(10_001).min(axis=0), zdt.curve(worst_g, 1001).max(axis=0)])


def zdt_problem(name: str, variables: int | None = None) -> Benchmark:
    zdt = FAMILY[name]
    variables = zdt.variables if variables is None else variables
    check_whole("variables", variables, 2, 10_000)
    lower, upper = (np.r_[end, np.full(variables - 1, float(zdt.bounds[end]))] for end in (0, 1))
    objectives, extent = {"f1": "min", "f2": "min"}, _extent(name, variables).copy()
    return Benchmark(name, zdt, lower, upper, objectives, np.array([1.1, 1.1]), extent, zdt.front)
