"""The problems of the comparison, in a form that every peer's environment can import.

Everything is minimised over the unit box, and a constraint holds where it is at most 0.
"""

from collections.abc import Callable
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from pymoo.problems import get_problem

Matrix = NDArray[np.float64]


@dataclass(frozen=True)
class Case:
    variables: int
    objectives: int
    function: Callable[[Matrix], Matrix]  # the objectives' columns, then the constraints'
    constraints: int = 0
    front: Matrix | None = None  # points along the true front, where a formula gives them


def from_pymoo(name: str, front: Matrix | None = None, **size: int) -> Case:
    problem = get_problem(name, **size)

    def function(X: Matrix) -> Matrix:
        values = problem.evaluate(problem.xl + X * (problem.xu - problem.xl), return_values_of=["F", "G"])
        return np.hstack(values)

    return Case(problem.n_var, problem.n_obj, function, problem.n_ieq_constr, front)


def solved(case: Case, rest: float) -> Case:
    """With the front of a problem whose first variables span it while the others stay at `rest`."""
    free = case.objectives - 1
    grid = np.stack(np.meshgrid(*[np.linspace(0, 1, round(20_000 ** (1 / free)))] * free)).reshape(free, -1).T
    return replace(
        case, front=case.function(np.pad(grid, ((0, 0), (0, case.variables - free)), constant_values=rest))
    )


def inner_point(variables: int) -> Matrix:
    """The optimum of variables 2, 3, ...: neither at a bound nor at the centre."""
    return 0.2 + 0.6 * (0.6180339887 * np.arange(2, variables + 1) % 1)


def zdt1_shifted(X: Matrix) -> Matrix:
    g = 1 + 9 * np.abs(X[:, 1:] - inner_point(X.shape[1])).mean(axis=1)
    return np.column_stack([X[:, 0], g - np.sqrt(X[:, 0] * g)])


def four_bar_truss(X: Matrix) -> Matrix:
    """RE21 of Tanabe and Ishibuchi (2020)."""
    root = np.sqrt(2)
    lower = np.array([1, root, root, 1])
    a, b, c, d = (lower + X * (3 - lower)).T
    volume = 200 * (2 * a + root * b + np.sqrt(c) + d)
    return np.column_stack([volume, 0.02 * (1 / a + root / b - root / c + 1 / d)])


def curved(X: Matrix) -> Matrix:
    """A Pareto set that winds through the box, in the manner of Li and Zhang (2009)."""
    phase = np.pi * np.arange(2, X.shape[1] + 1) / X.shape[1]
    miss = (2 * X[:, 1:] - 1 - 0.7 * np.sin(2 * np.pi * X[:, :1] + phase)) ** 2
    odd, even = miss[:, 1::2].mean(axis=1), miss[:, ::2].mean(axis=1)
    return np.column_stack([X[:, 0] + 2 * odd, 1 - np.sqrt(X[:, 0]) + 2 * even])


def rotated(X: Matrix) -> Matrix:
    """Two narrow valleys, each turned its own way, so that no variable acts alone."""
    rng, variables = np.random.default_rng(0), X.shape[1]
    columns = []
    for _ in range(2):
        centre, turn = rng.uniform(0.15, 0.85, variables), rotation(variables, rng)
        columns.append(np.linalg.norm((X - centre) @ turn * np.geomspace(1, 5, variables), axis=1))
    return np.column_stack(columns)


def vehicle_crash(X: Matrix) -> Matrix:
    """Mass, deceleration and intrusion: the response surfaces of Liao et al. (2008), known as RE34."""
    a, b, c, d, e = (1 + 2 * X).T
    mass = 1640.2823 + 2.3573285 * a + 2.3220035 * b + 4.5688768 * c + 7.7213633 * d + 4.4559504 * e
    deceleration = (
        6.5856 + 1.15 * a - 1.0427 * b + 0.9738 * c + 0.8364 * d - 0.3695 * a * d + 0.0861 * a * e
        + 0.3628 * b * d - 0.1106 * a**2 - 0.3437 * c**2 + 0.1764 * d**2
    )  # fmt: skip
    intrusion = (
        -0.0551 + 0.0181 * a + 0.1024 * b + 0.0421 * c - 0.0073 * a * b + 0.024 * b * c - 0.0118 * b * d
        - 0.0204 * c * d - 0.008 * c * e - 0.0241 * b**2 + 0.0109 * d**2
    )  # fmt: skip
    return np.column_stack([mass, deceleration, intrusion])


def rotation(variables: int, rng: np.random.Generator) -> Matrix:
    return np.linalg.qr(rng.normal(size=(variables, variables)))[0]


def rippled(X: Matrix) -> Matrix:
    """ZDT1's front behind the many local optima of Rastrigin's function."""
    z = 4 * (X[:, 1:] - inner_point(X.shape[1]))
    g = 1 + (z**2 + 1 - np.cos(2 * np.pi * z)).sum(axis=1) / 2
    return np.column_stack([X[:, 0], g - np.sqrt(X[:, 0] * g)])


def slanted(X: Matrix) -> Matrix:
    """A Pareto set along a slanting line, in a valley that grows both objectives."""
    z = (X - inner_point(11)) @ rotation(10, np.random.default_rng(5))
    along, g = np.clip(0.5 + z[:, 0], 0, 1), 1 + 3 * z[:, 1:] ** 2 @ np.linspace(0.5, 3, 9)
    return np.column_stack([along * g, (1 - along**2) * g])


def funnel(X: Matrix) -> Matrix:
    """ZDT2's front at the tip of a rotated cone."""
    z = (X[:, 1:] - inner_point(8)) @ rotation(7, np.random.default_rng(6))
    g = 1 + 9 * np.sqrt(z**2 @ np.linspace(0.2, 2, 7) / 7)
    return np.column_stack([X[:, 0], g - X[:, 0] ** 2 / g])


def bowls(X: Matrix) -> Matrix:
    """Three rotated quadratics."""
    rng = np.random.default_rng(11)
    turned = [(X - rng.uniform(0.2, 0.8, 6)) @ rotation(6, rng) for _ in range(3)]
    return np.column_stack([z**2 @ np.geomspace(1, 16, 6) for z in turned])


_STEPS = np.linspace(0, 1, 20_000)
CONVEX, CONCAVE = np.column_stack([_STEPS**2, 1 - _STEPS]), np.column_stack([_STEPS, 1 - _STEPS**2])
ELLIPSE = np.column_stack([2 * np.sin(np.pi / 2 * _STEPS), 4 * np.cos(np.pi / 2 * _STEPS)])

DEVELOPMENT = {
    "zdt1": from_pymoo("zdt1", CONVEX),
    "zdt3": solved(from_pymoo("zdt3"), 0),
    "zdt6": solved(from_pymoo("zdt6"), 0),
    "dtlz2": solved(from_pymoo("dtlz2", n_var=10, n_obj=3), 0.5),
    "re21": Case(4, 2, four_bar_truss),
    "zdt1-shifted": Case(10, 2, zdt1_shifted, front=CONVEX),
}
# Used for development and for the ablation, but the peers do not run on them.
MORE_DEVELOPMENT = {
    "curved": Case(8, 2, curved, front=CONVEX),
    "rippled": Case(5, 2, rippled, front=CONVEX),
    "slanted": Case(10, 2, slanted, front=CONCAVE),
    "funnel": Case(8, 2, funnel, front=CONCAVE),
    "bowls": Case(6, 3, bowls),
    "zdt2": from_pymoo("zdt2", CONCAVE, n_var=12),
    "dtlz7": solved(from_pymoo("dtlz7", n_var=8, n_obj=3), 0),
    "wfg2": from_pymoo("wfg2", n_var=6, n_obj=2),
    "wfg9": from_pymoo("wfg9", ELLIPSE, n_var=6, n_obj=2),
    "tnk": from_pymoo("tnk"),
    "truss2d": from_pymoo("truss2d"),
    "welded-beam": from_pymoo("welded_beam"),
}
# No choice in the default method's design rests on these.
HELD_BACK = {
    "rotated": Case(8, 2, rotated),
    "kursawe": from_pymoo("kursawe"),
    "wfg4": from_pymoo("wfg4", ELLIPSE, n_var=6, n_obj=2),
    "re34": Case(5, 3, vehicle_crash),
    "osy": from_pymoo("osy"),
}
COMPARED = DEVELOPMENT | HELD_BACK
CASES = COMPARED | MORE_DEVELOPMENT
