"""The screw-design problem of Gaspar-Cunha and Vieira's section 6."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np
from scipy.optimize import minimize

from paretonet.extruder.model import VARIABLES, Extruder
from paretonet.parts.arrays import Matrix, Vector
from paretonet.parts.checks import check_choice, check_number
from paretonet.parts.problem import Benchmark

PAPER_BOUNDS = {"L1": (100, 400), "L2": (170, 400), "D1": (20, 26), "D3": (26, 32)}  # mm
GRID_LEVELS = 5
REFERENCE_MARGIN = 0.1


def extruder_problem(
    *, bounds: Mapping[str, tuple[float, float]] | None = None, **settings: Any
) -> Benchmark:
    """Maximise output (kg/h) and WATS. `bounds` replaces some of the paper's; see `Extruder.of` for the rest.

    The reference point lies a tenth of each objective's range below its worst value in the box, as
    (1.1, 1.1) lies beyond ZDT1's front, so no method's result enters it.
    """
    extruder, box = Extruder.of(**settings), {**PAPER_BOUNDS, **(bounds or {})}
    for name, pair in box.items():
        check_choice("a name in bounds", name, VARIABLES)
        if np.shape(pair) != (2,):
            raise ValueError(f"the bounds of {name} must be (lower, upper) in mm, not {pair!r}")
        check_number(f"the lower bound of {name}", pair[0], 0, above=True)
        check_number(f"the upper bound of {name}", pair[1], pair[0], above=True)
    lower, upper = np.array([box[name] for name in VARIABLES], dtype=float).T
    worst, best = _extent(extruder, lower, upper)
    return Benchmark(
        name="extruder",
        function=extruder.evaluate,
        lower=lower,
        upper=upper,
        objectives={"output": "max", "WATS": "max"},
        reference=worst - REFERENCE_MARGIN * (best - worst),
        extent=np.array([worst, best]),
        names=VARIABLES,
    )


def _extent(extruder: Extruder, lower: Vector, upper: Vector) -> Matrix:
    """Each objective's extremes on a coarse grid, polished by a local search: some lie between its points."""
    grid = np.array(list(product(np.linspace(0, 1, GRID_LEVELS), repeat=len(VARIABLES))))
    F = extruder.evaluate(lower + grid * (upper - lower))

    def least(sign: int, objective: int) -> float:
        def value(point: Vector) -> float:
            return sign * extruder.evaluate(lower + point * (upper - lower))[0, objective]

        start = grid[(sign * F[:, objective]).argmin()]
        return minimize(value, start, bounds=[(0, 1)] * len(start), options={"eps": 1e-4}).fun

    return np.array([[sign * least(sign, objective) for objective in range(2)] for sign in (1, -1)])
