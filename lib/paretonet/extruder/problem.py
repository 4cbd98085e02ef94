"""The screw-design problem of Gaspar-Cunha and Vieira's section 6."""

from collections.abc import Mapping
from itertools import product
from typing import Any

import numpy as np

from paretonet.extruder.model import VARIABLES, Extruder
from paretonet.parts.checks import check_choice, check_number
from paretonet.parts.problem import Benchmark

PAPER_BOUNDS = {"L1": (100, 400), "L2": (170, 400), "D1": (20, 26), "D3": (26, 32)}  # mm
GRID_LEVELS = 5
REFERENCE_MARGIN = 0.1


def extruder_problem(
    *, bounds: Mapping[str, tuple[float, float]] | None = None, **settings: Any
) -> Benchmark:
    """Maximise output (kg/h) and WATS. `bounds` replaces some of the paper's; see `Extruder.of` for the rest.

    The extent is that of a grid over the box. The reference point lies a tenth of each objective's range
    below the grid's worst value, as (1.1, 1.1) lies beyond ZDT1's front, so no method's result enters it.
    """
    extruder, box = Extruder.of(**settings), {**PAPER_BOUNDS, **(bounds or {})}
    for name, pair in box.items():
        check_choice("a name in bounds", name, VARIABLES)
        if np.shape(pair) != (2,):
            raise ValueError(f"the bounds of {name} must be (lower, upper) in mm, not {pair!r}")
        check_number(f"the lower bound of {name}", pair[0], 0, above=True)
        check_number(f"the upper bound of {name}", pair[1], pair[0], above=True)
    lower, upper = np.array([box[name] for name in VARIABLES], dtype=float).T
    F = extruder.evaluate(list(product(*np.linspace(lower, upper, GRID_LEVELS).T)))
    worst, best = F.min(axis=0), F.max(axis=0)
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
