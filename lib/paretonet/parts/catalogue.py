"""The benchmark problems, by name."""

from typing import Any

from paretonet.parts.checks import check_choice
from paretonet.parts.problem import Benchmark
from paretonet.parts.zdt import FAMILY, zdt_problem

NAMES = (*FAMILY, "extruder")


def benchmark(name: str, **settings: Any) -> Benchmark:
    """A problem of the papers, or a variant. ZDT problems take `variables`; the extruder, its settings."""
    check_choice("the problem", name, NAMES)
    if name == "extruder":
        from paretonet.extruder import extruder_problem  # loaded late: most runs never need it

        return extruder_problem(**settings)
    return zdt_problem(name, **settings)
