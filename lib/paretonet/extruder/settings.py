"""The machine, the polymer and the operating conditions. Every default is our assumption."""

import math
from dataclasses import dataclass, field, fields
from typing import Any

from paretonet.parts.checks import check_number

ABSOLUTE_ZERO = -273.15
TO_SI = {"mm": 1e-3, "rpm": 1 / 60, "MPa": 1e6, "kJ/kg": 1e3, "kJ/(kg·K)": 1e3}  # other units need no factor


def setting(default: float, unit: str, *, least: float | None = None, most: float = math.inf) -> Any:
    """A field with a unit. It must be positive, unless `least` gives another floor."""
    return field(default=default, metadata={"unit": unit, "least": least, "most": most})


@dataclass(frozen=True, kw_only=True)
class Settings:
    def __post_init__(self) -> None:
        for item in fields(self):
            unit, least, most = (item.metadata[key] for key in ("unit", "least", "most"))
            name = f"{item.name} ({unit})" if unit else item.name
            check_number(name, getattr(self, item.name), least or 0, most, above=least is None)

    def in_si_units(self) -> dict[str, float]:
        """Metres, seconds, kilograms, pascals and joules; temperatures stay in °C."""
        return {
            item.name: float(getattr(self, item.name)) * TO_SI.get(item.metadata["unit"], 1.0)
            for item in fields(self)
        }


@dataclass(frozen=True, kw_only=True)
class Machine(Settings):
    """A single-flighted screw in a smooth barrel, and a round die."""

    barrel_diameter: float = setting(36, "mm")
    screw_length: float = setting(936, "mm")
    pitch: float = setting(36, "mm")
    flight_width: float = setting(3, "mm", least=0)
    flight_clearance: float = setting(0.1, "mm", least=0)
    cooled_length: float = setting(90, "mm")  # from the hopper to the first heater, where melting starts
    die_diameter: float = setting(5, "mm")
    die_length: float = setting(60, "mm")

    def __post_init__(self) -> None:
        super().__post_init__()
        spacing = self.pitch * math.cos(self.helix_angle)
        if self.flight_width >= spacing:
            raise ValueError(
                f"a flight_width of {self.flight_width:g} mm leaves no channel: "
                f"at a pitch of {self.pitch:g} mm the flights are {spacing:.3g} mm apart"
            )

    @property
    def helix_angle(self) -> float:
        """At the barrel, in radians."""
        return math.atan(self.pitch / (math.pi * self.barrel_diameter))


@dataclass(frozen=True, kw_only=True)
class Polymer(Settings):
    """A generic high-density polyethylene, whose viscosity is k·rate^(n-1)·exp(-a(T - T0))."""

    consistency: float = setting(3.0e4, "Pa·s^n")  # k
    power_index: float = setting(0.345, "", least=0.15, most=1)  # n
    temperature_sensitivity: float = setting(0.0068, "1/K", least=0, most=0.2)  # a
    reference_temperature: float = setting(190, "°C", least=ABSOLUTE_ZERO)  # T0
    melting_point: float = setting(130, "°C", least=ABSOLUTE_ZERO)
    heat_of_fusion: float = setting(200, "kJ/kg", least=0)
    solid_heat_capacity: float = setting(2.0, "kJ/(kg·K)")
    melt_heat_capacity: float = setting(2.5, "kJ/(kg·K)")
    melt_conductivity: float = setting(0.25, "W/(m·K)")
    bulk_density: float = setting(495, "kg/m³")
    solid_density: float = setting(948, "kg/m³")
    melt_density: float = setting(780, "kg/m³")
    barrel_friction: float = setting(0.45, "", most=1)
    screw_friction: float = setting(0.25, "", least=0, most=1)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.bulk_density > self.solid_density:
            raise ValueError(
                f"the pellets' bulk_density ({self.bulk_density:g} kg/m³) "
                f"cannot exceed the solid_density ({self.solid_density:g} kg/m³)"
            )


@dataclass(frozen=True, kw_only=True)
class Operation(Settings):
    """The barrel's temperature changes linearly from the first heater to the screw's tip."""

    screw_speed: float = setting(50, "rpm")
    feed_temperature: float = setting(25, "°C", least=ABSOLUTE_ZERO)
    barrel_start_temperature: float = setting(170, "°C", least=ABSOLUTE_ZERO)
    barrel_end_temperature: float = setting(190, "°C", least=ABSOLUTE_ZERO)
    hopper_pressure: float = setting(0.001, "MPa")
    nusselt_number: float = setting(3, "", least=0)  # between barrel and melt, on the channel's depth
