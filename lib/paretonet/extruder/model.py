"""An extruder with its settings: from screws in millimetres to objectives and profiles."""

import math
from dataclasses import dataclass, field, fields, replace
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from paretonet.extruder import zones
from paretonet.extruder.channel import flow_table
from paretonet.extruder.settings import Machine, Operation, Polymer, Settings
from paretonet.parts.arrays import Mask, Matrix
from paretonet.parts.checks import check_choice, check_whole

VARIABLES = ("L1", "L2", "D1", "D3")
GROUPS: dict[str, type[Settings]] = {"machine": Machine, "polymer": Polymer, "operation": Operation}
PROFILE_COLUMNS = [
    "position",
    "depth",
    "pressure",
    "melt_temperature",
    "solid_fraction",
    "bed_width",
    "strain",
]
MM, MPA, HOUR = 1e-3, 1e6, 3600
NO_OUTPUT = (
    "has no steady output: either the pellets turn with it (screw_friction is too high for the "
    "barrel_friction and the channel's shape), or no flow balances the die"
)


@dataclass(frozen=True, eq=False)
class OperatingPoint:
    """How one screw runs. `profile` is in mm, MPa and °C; the bed's width is a share of the channel's."""

    output: float  # kg/h
    wats: float
    die_pressure: float  # MPa
    melt_temperature: float  # °C, at the die
    unmelted: float  # the share of the output that reaches the die as solid
    starved: bool  # the feed section limits the output, and the screw runs partly empty
    plugged: bool  # the channel narrows faster than the bed melts, until the bed fills it
    profile: pd.DataFrame = field(repr=False)


@dataclass(frozen=True)
class Extruder:
    """Everything but the screw's four variables.

    >>> Extruder.of(screw_speed=60).simulate(L1=200, L2=300, D1=22, D3=31).unmelted
    0.0
    """

    machine: Machine = field(default_factory=Machine)
    polymer: Polymer = field(default_factory=Polymer)
    operation: Operation = field(default_factory=Operation)
    steps: int = 16  # along each of the screw's sections
    nodes: int = 32  # across the channel's depth

    def __post_init__(self) -> None:
        for name, group in GROUPS.items():
            if not isinstance(getattr(self, name), group):
                raise TypeError(
                    f"{name} must be an instance of {group.__name__}, not {getattr(self, name)!r}"
                )
        check_whole("steps", self.steps, 2)
        check_whole("nodes", self.nodes, 8)
        running, melting_point = self.operation, self.polymer.melting_point
        coolest = min(running.barrel_start_temperature, running.barrel_end_temperature)
        if not running.feed_temperature < melting_point < coolest:
            raise ValueError(
                f"the melting_point ({melting_point:g} °C) must lie above the feed_temperature "
                f"({running.feed_temperature:g} °C) and below the barrel's temperatures ({coolest:g} °C)"
            )

    @classmethod
    def of(cls, **settings: Any) -> "Extruder":
        """Any setting by its own name, such as `screw_speed=60`, or a whole group, such as `polymer=...`."""
        group_of = {item.name: name for name, group in GROUPS.items() for item in fields(group)}
        for name in settings:
            check_choice("an extruder's setting", name, [*group_of, *(item.name for item in fields(cls))])
        arguments = {name: value for name, value in settings.items() if name not in group_of}
        for name, group in GROUPS.items():
            changes = {key: value for key, value in settings.items() if group_of.get(key) == name}
            if isinstance(given := arguments.get(name, group()), group):  # __post_init__ refuses any other
                arguments[name] = replace(given, **changes)
        return cls(**arguments)

    def evaluate(self, X: ArrayLike) -> Matrix:
        """Rows of L1, L2, D1 and D3 in mm -> rows of output in kg/h and WATS."""
        X = self._checked(X)
        F = zones.outputs_and_strains(self.constants, self._table, X * MM, self._blank_profile())
        _require(F[:, 0] > 0, X, NO_OUTPUT)
        return F * [HOUR, 1]

    def simulate(self, L1: float, L2: float, D1: float, D3: float) -> OperatingPoint:
        """One screw: the lengths of its feed and compression sections and its two root diameters, in mm."""
        X, rows = self._checked([L1, L2, D1, D3]), self._blank_profile()
        output, spare = zones.operate(self.constants, self._table, X[0] * MM, rows)
        _require(np.array([output > 0]), X, NO_OUTPUT)
        profile = pd.DataFrame(rows / [MM, MM, MPA, 1, 1, 1, 1], columns=PROFILE_COLUMNS)
        if spare > 0:  # a starved screw fills from the die backward, as far as the die's pressure needs
            profile["pressure"] = (profile["pressure"] - spare / MPA).clip(lower=0)
        tip = profile.iloc[-1].to_dict()
        return OperatingPoint(
            output=output * HOUR,
            wats=tip["strain"],
            die_pressure=tip["pressure"],
            melt_temperature=tip["melt_temperature"],
            unmelted=tip["solid_fraction"],
            starved=spare > 0,
            plugged=bool(((profile["bed_width"] == 1) & (profile["solid_fraction"] < 1)).any()),
            profile=profile,
        )

    @cached_property
    def constants(self) -> zones.Constants:
        si = self.machine.in_si_units() | self.polymer.in_si_units() | self.operation.in_si_units()
        angle, speed = self.machine.helix_angle, math.pi * si["barrel_diameter"] * si["screw_speed"]
        return zones.Constants(
            **si,
            width=si["pitch"] * math.cos(angle) - si["flight_width"],
            down_speed=speed * math.cos(angle),
            cross_speed=speed * math.sin(angle),
        )

    @property
    def _table(self) -> Matrix:
        return flow_table(self.polymer.power_index, self.machine.helix_angle, self.nodes)

    def _blank_profile(self) -> Matrix:
        return np.zeros((zones.SECTIONS * self.steps + 1, len(PROFILE_COLUMNS)))

    def _checked(self, X: ArrayLike) -> Matrix:
        X, machine = np.atleast_2d(np.ascontiguousarray(X, dtype=float)), self.machine
        if X.ndim != 2 or X.shape[1] != len(VARIABLES):
            raise ValueError(f"a screw is a row of {', '.join(VARIABLES)}, not shape {X.shape}")
        L1, L2, D1, D3 = X.T
        _require((np.isfinite(X) & (X > 0)).all(axis=1), X, "needs positive, finite dimensions")
        _require(
            machine.cooled_length <= L1, X, f"tapers within the cooled_length, {machine.cooled_length:g} mm"
        )
        _require(machine.screw_length >= L1 + L2, X, f"exceeds the screw_length, {machine.screw_length:g} mm")
        widest = machine.barrel_diameter - 2 * machine.flight_clearance
        _require(np.maximum(D1, D3) < widest, X, f"has no flights: the barrel_diameter allows {widest:g} mm")
        spacing = machine.pitch * np.cos(np.arctan(machine.pitch / (np.pi * np.minimum(D1, D3))))
        _require(spacing > machine.flight_width, X, "has no channel at its root: reduce the flight_width")
        return X


def _require(holds: Mask, X: Matrix, fault: str) -> None:
    if not holds.all():
        screw = ", ".join(f"{name} = {x:g}" for name, x in zip(VARIABLES, X[holds.argmin()], strict=True))
        raise ValueError(f"the screw with {screw} mm {fault}")
