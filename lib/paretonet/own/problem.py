"""A user's problem: its declaration, and the map between its variables and the methods' unit box."""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from paretonet.parts.arrays import PENALTY, Matrix
from paretonet.parts.checks import check_choice, check_number, check_whole

Point = dict[str, float]
Row = dict[str, Any]  # one run: its variables, its outputs and the columns below

STATE = ("status", "reason", "feasible", "origin", "generation")
BOOKKEEPING = ("log_seed", "log_problem", "log_format")
MOST_VARIABLES, MOST_OBJECTIVES, MOST_RUNS = 500, 10, 100_000


@dataclass(frozen=True)
class Integer:
    """A variable that takes the whole numbers from `low` to `high`, both included."""

    low: int
    high: int


class Problem:
    """A simulator, what may be varied and what is wanted of it.

    `function` takes a dict of variables and returns a dict of outputs; leave it out to run the experiments
    by hand, through a `Campaign`. `variables` maps names to `(low, high)` or `Integer(low, high)`,
    `objectives` to "min" or "max", and `constraints` to `(low, high)`, with None for an open side.
    """

    def __init__(
        self,
        function: Callable[[Point], Any] | None = None,
        *,
        variables: Mapping[str, tuple[float, float] | Integer],
        objectives: Mapping[str, str],
        constraints: Mapping[str, tuple[float | None, float | None]] | None = None,
    ) -> None:
        if function is not None and not callable(function):
            raise TypeError(f"the simulator must be a function, not {function!r}")
        constraints = {} if constraints is None else constraints
        _check_names(variables=variables, objectives=objectives, constraints=constraints)
        check_whole("the number of variables", len(variables), 1, MOST_VARIABLES)
        check_whole("the number of objectives", len(objectives), 2, MOST_OBJECTIVES)
        for name, direction in objectives.items():
            check_choice(f"the direction of {name!r}", direction, ("min", "max"))
        self.function, self.name = function, getattr(function, "__name__", "your problem")
        self.variables = {name: _bounds(name, bounds) for name, bounds in variables.items()}
        self.objectives = dict(objectives)
        self.constraints = {name: _limits(name, limits) for name, limits in constraints.items()}
        self.outputs = list(self.objectives | self.constraints)
        self.columns = [*self.variables, *self.outputs]
        self.signs = np.array([1.0 if direction == "min" else -1.0 for direction in objectives.values()])
        self.integer = np.array([isinstance(bounds, Integer) for bounds in variables.values()])
        self.lower, self.upper = np.array(list(self.variables.values())).T
        self.free = self.lower < self.upper  # the methods never see the others
        if not self.free.any():
            raise ValueError("every variable has equal bounds, so there is nothing to vary")
        # Each whole number owns an equal cell of the unit interval.
        self._span = self.upper - self.lower + self.integer
        self.size = math.prod(self._span[self.free].tolist()) if self.integer[self.free].all() else math.inf
        # Nine digits of the range survive a spreadsheet, so a point is known again after a trip through one.
        self._scale = 10 ** np.maximum(8 - np.floor(np.log10(np.where(self.free, self._span, 1))), 0)

    def __repr__(self) -> str:
        return f"<Problem {self.name}: {self.declaration()}>"

    def declaration(self) -> dict[str, dict[str, str]]:
        """All that a log must agree with. Logs hold these very words, so they cannot change."""
        variables = zip(self.variables.items(), self.integer, strict=True)
        return {
            "variables": {
                name: f"{'integer' if whole else 'real'} {ends}" for (name, ends), whole in variables
            },
            "objectives": self.objectives,
            "constraints": {name: str(limits) for name, limits in self.constraints.items()},
        }

    def in_units(self, X: Matrix) -> Matrix:
        """Points of the unit box as values of all the variables."""
        offsets = np.zeros((len(X), len(self.free)))
        offsets[:, self.free] = X * self._span[self.free]
        reals = np.rint((self.lower + offsets) * self._scale) / self._scale
        return np.clip(np.where(self.integer, self.lower + np.floor(offsets), reals), self.lower, self.upper)

    def in_box(self, values: Matrix) -> Matrix:
        return (values - self.lower + self.integer / 2)[:, self.free] / self._span[self.free]

    def snap(self, X: Matrix) -> Matrix:
        return self.in_box(self.in_units(X))

    def points(self, X: Matrix) -> list[Point]:
        return [self.point(dict(zip(self.variables, values, strict=True))) for values in self.in_units(X)]

    def point(self, row: Row) -> Point:
        """A row's variables as the simulator takes them, checked against the declaration."""
        point: Point = {}
        for (name, (low, high)), whole in zip(self.variables.items(), self.integer, strict=True):
            check_number(name, row.get(name), low, high)
            if whole and row[name] % 1:
                raise ValueError(f"{name} must be a whole number, not {row[name]}")
            point[name] = int(row[name]) if whole else float(row[name])
        return point

    def violations(self, row: Row) -> list[float]:
        """How far a row is beyond each limit, as a share of that limit. At most 0 where it holds."""
        return [
            side * (row.get(name, math.nan) - limit) / (abs(limit) or 1)
            for name, limits in self.constraints.items()
            for side, limit in zip((-1, 1), limits, strict=True)
            if limit is not None
        ]


def _check_names(**groups: Mapping[str, Any]) -> None:
    for kind, group in groups.items():
        if not isinstance(group, Mapping):
            raise TypeError(f"{kind} must be a dict by name, not {group!r}")
        for name in group:
            if not (isinstance(name, str) and name.isprintable() and name and name == name.strip()):
                raise ValueError(f"a name in {kind} must be text with no space around it, not {name!r}")
            if name in STATE + BOOKKEEPING:
                raise ValueError(
                    f"{name!r} in {kind} is a column that the history needs; choose another name"
                )
            if kind != "variables" and name in groups["variables"]:
                raise ValueError(f"{name!r} is in both variables and {kind}; give the output its own name")


def _bounds(name: str, bounds: Any) -> tuple[float, float]:
    whole = isinstance(bounds, Integer)
    low, high = _pair(f"the bounds of {name!r}", (bounds.low, bounds.high) if whole else bounds)
    if low is None or high is None:
        raise ValueError(f"the bounds of {name!r} must be two finite numbers, not {bounds!r}")
    if whole and (low % 1 or high % 1 or max(-low, high) > 1e14):
        raise ValueError(f"the bounds of {name!r} must be whole numbers within ±1e14, not {bounds!r}")
    if not whole and 0 < high - low < max(1e-9 * abs(high), 1 / PENALTY):
        raise ValueError(f"the bounds of {name!r} are too close to search between; vary an offset instead")
    return low, high


def _limits(name: str, limits: Any) -> tuple[float | None, float | None]:
    low, high = _pair(f"the limits of {name!r}", limits)
    if low is None and high is None:
        raise ValueError(f"the limits of {name!r} are both open; give one, as in (None, 200)")
    return low, high


def _pair(what: str, pair: Any) -> tuple[float | None, float | None]:
    if not isinstance(pair, tuple | list | np.ndarray) or len(pair) != 2:
        raise TypeError(f"{what} must be a pair (low, high), not {pair!r}")
    ends = [None if end in (None, far) else end for end, far in zip(pair, (-math.inf, math.inf), strict=True)]
    for end in ends:
        if end is not None:
            check_number(f"each of {what}", end, -PENALTY, PENALTY)
    low, high = (None if end is None else float(end) + 0.0 for end in ends)
    if low is not None and high is not None and low > high:
        raise ValueError(f"{what} are the wrong way round: {low:g} is above {high:g}")
    return low, high
