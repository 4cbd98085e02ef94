"""The zones in series, and the output at which screw and die agree. SI units, temperatures in °C.

The channel is unwound at the barrel's diameter, and z runs along it. All compiled code is in this one file,
because numba's cache does not notice an edit to a function that is called from another.
"""

import math
from typing import NamedTuple

import numpy as np
from numba import njit

from paretonet.parts.arrays import Matrix, Vector

POSITION, DEPTH, PRESSURE, TEMPERATURE, SOLID, BED, STRAIN = range(7)  # a profile's columns
SECTIONS = 4  # cooled, the rest of the feed section, compression, metering


class Constants(NamedTuple):
    """The settings under their own names, and three values that follow from them."""

    barrel_diameter: float
    screw_length: float
    pitch: float
    flight_width: float
    flight_clearance: float
    cooled_length: float
    die_diameter: float
    die_length: float
    consistency: float
    power_index: float
    temperature_sensitivity: float
    reference_temperature: float
    melting_point: float
    heat_of_fusion: float
    solid_heat_capacity: float
    melt_heat_capacity: float
    melt_conductivity: float
    bulk_density: float
    solid_density: float
    melt_density: float
    barrel_friction: float
    screw_friction: float
    screw_speed: float
    feed_temperature: float
    barrel_start_temperature: float
    barrel_end_temperature: float
    hopper_pressure: float
    nusselt_number: float
    width: float  # of the channel
    down_speed: float  # of the barrel, relative to the screw
    cross_speed: float


@njit(cache=True)
def shear_stress(c: Constants, rate: float, temperature: float) -> float:
    warming = temperature - c.reference_temperature
    return c.consistency * math.exp(c.power_index * math.log(rate) - c.temperature_sensitivity * warming)


@njit(cache=True)
def helix(c: Constants, diameter: float) -> tuple[float, float, float]:
    """At a diameter: the helix angle, the channel's width, and a down-channel force's relative torque."""
    angle = math.atan(c.pitch / (math.pi * diameter))
    return angle, c.pitch * math.cos(angle) - c.flight_width, diameter / c.barrel_diameter / math.tan(angle)


@njit(cache=True)
def convey_solids(c: Constants, depth: float, output: float) -> tuple[float, float]:
    """Darnell and Mol's plug: d(ln P) per axial metre at this output, and the output at which that is zero.

    Forces and torques balance where cos φ = K sin φ + M + B d(ln P)/dz; the plug moves at the angle φ.
    """
    D, friction = c.barrel_diameter, c.screw_friction
    angle, width, _ = helix(c, D)
    mean_angle, mean_width, mean_torque = helix(c, D - depth)
    _, root_width, root_torque = helix(c, D - 2 * depth)
    K = (1 - depth / D) * math.tan(mean_angle + math.atan(friction))
    flights_and_root = 2 * depth * (K + mean_torque) + root_width * (K + root_torque)
    M = friction * math.sin(angle) * flights_and_root / (c.barrel_friction * width)
    B = mean_width * depth * math.sin(mean_angle) * (K + mean_torque) / (c.barrel_friction * width)
    if M >= 1 or K < 0:
        return 0.0, 0.0  # the plug turns with the screw

    # Output is this times tan φ / (tan φ + tan θ): all of it, for a nut that does not turn.
    area = math.pi * (D - depth) * depth * mean_width / (mean_width + c.flight_width)
    nut_output = c.bulk_density * area * c.pitch * c.screw_speed
    phi = math.atan2(output * math.tan(angle), nut_output - output)
    free_phi = math.acos(M / math.hypot(1, K)) - math.atan(K)
    growth = (math.cos(phi) - K * math.sin(phi) - M) / (B * math.sin(angle))
    return growth, nut_output / (1 + math.tan(angle) / math.tan(free_phi))


@njit(cache=True)
def melt_film(
    c: Constants, bed_width: float, bed_speed: float, barrel: float, guess: float
) -> tuple[float, float, float]:
    """Tadmor's film between barrel and bed: its thickness, kg/s melted per metre, and the melt's temperature.

    The viscosity is taken at the `guess` of the thickness, so repeated calls converge.
    """
    slip = math.sqrt((c.down_speed - bed_speed) ** 2 + c.cross_speed**2)
    superheat = barrel - c.melting_point
    viscous = shear_stress(c, slip / guess, c.melting_point + superheat / 2) * guess * slip
    leaving = c.melting_point + 2 / 3 * superheat  # weighted by flow: both profiles are linear
    enthalpy = (
        c.solid_heat_capacity * (c.melting_point - c.feed_temperature)
        + c.heat_of_fusion
        + c.melt_heat_capacity * (leaving - c.melting_point)
    )
    drag = c.cross_speed * c.melt_density
    thickness = math.sqrt((2 * c.melt_conductivity * superheat + viscous) * bed_width / (drag * enthalpy))
    return thickness, drag * thickness / 2, leaving


@njit(cache=True)
def convey_melt(
    c: Constants, table: Matrix, depth: float, volume_flow: float, temperature: float
) -> tuple[float, float, float]:
    """Pressure gradient (Pa/m), viscous heating (W/m³) and mean shear rate (1/s), from channel.py's table."""
    # The channel also carries what the barrel drags back over the flight.
    q = volume_flow / (c.down_speed * c.width * depth / 2) + c.flight_clearance / depth
    place = q / (1 + q) * (len(table) - 1)
    row = min(int(place), len(table) - 2)
    below, above = row + 1 - place, place - row
    rate = math.pi * c.barrel_diameter * c.screw_speed * (1 + q) / depth
    stress = shear_stress(c, rate, temperature)
    return (
        (below * table[row, 0] + above * table[row + 1, 0]) * stress / depth,
        (below * table[row, 1] + above * table[row + 1, 1]) * stress * rate,
        (below * table[row, 2] + above * table[row + 1, 2]) * rate,
    )


@njit(cache=True)
def die_pressure(c: Constants, output: float, temperature: float) -> float:
    """A power-law fluid in a tube, with Rabinowitsch's shear rate at the wall."""
    radius = c.die_diameter / 2
    rate = (3 + 1 / c.power_index) * output / (c.melt_density * math.pi * radius**3)
    return 2 * c.die_length / radius * shear_stress(c, rate, temperature)


@njit(cache=True)
def lay_out(c: Constants, screw: Vector, profile: Matrix) -> None:
    """Each section gets the same number of steps, so that results vary smoothly with L1 and L2."""
    feed, metering = (c.barrel_diameter - screw[2]) / 2, (c.barrel_diameter - screw[3]) / 2
    ends = (0.0, c.cooled_length, screw[0], screw[0] + screw[1], c.screw_length)
    depths = (feed, feed, feed, metering, metering)
    steps = len(profile) // SECTIONS
    for i in range(len(profile)):
        section = min(i // steps, SECTIONS - 1)
        along = i / steps - section
        profile[i, POSITION] = ends[section] + along * (ends[section + 1] - ends[section])
        profile[i, DEPTH] = depths[section] + along * (depths[section + 1] - depths[section])


@njit(cache=True)
def march(c: Constants, table: Matrix, output: float, profile: Matrix) -> float:
    """Fill in a laid-out profile at this output. Returns the screw's pressure less the die's."""
    feed_depth, first_heated = profile[0, DEPTH], len(profile) // SECTIONS + 1
    growth, _ = convey_solids(c, feed_depth, output)
    for i in range(first_heated):
        pressure = c.hopper_pressure * math.exp(growth * profile[i, POSITION])
        profile[i, PRESSURE], profile[i, TEMPERATURE] = pressure, math.nan
        profile[i, SOLID], profile[i, BED], profile[i, STRAIN] = 1.0, 1.0, 0.0

    unwound = math.hypot(c.down_speed, c.cross_speed) / c.cross_speed
    ramp = (c.barrel_end_temperature - c.barrel_start_temperature) / (c.screw_length - c.cooled_length)
    solid, strain, film = 1.0, 0.0, feed_depth / 20
    _, _, temperature = melt_film(c, c.width, 0.0, c.barrel_start_temperature, film)
    for i in range(first_heated, len(profile)):
        start, end = profile[i - 1, POSITION], profile[i, POSITION]
        dz, depth = (end - start) * unwound, (profile[i - 1, DEPTH] + profile[i, DEPTH]) / 2
        barrel = c.barrel_start_temperature + ramp * ((start + end) / 2 - c.cooled_length)

        # The bed keeps its speed unless it fills the channel. Melting goes as √(bed width), so it is
        # √solid that falls steadily, and that is stepped, with one correction to the midpoint.
        left, midway, bed, leaving = solid, solid, 0.0, barrel
        for _ in range(2 if solid > 0 else 0):
            midway = ((math.sqrt(solid) + math.sqrt(left)) / 2) ** 2
            bed = c.width * min(1.0, midway * feed_depth / depth)
            bed_speed = output * midway / (c.solid_density * bed * depth)
            film, melting, leaving = melt_film(c, bed, bed_speed, barrel, film)
            left = max(0.0, math.sqrt(solid) - melting * dz / (2 * output * math.sqrt(midway))) ** 2

        volume_flow = output * (midway / c.solid_density + (1 - midway) / c.melt_density)
        gradient, heating, rate = convey_melt(c, table, depth, volume_flow, temperature)
        pool_volume = (c.width - bed) * depth * dz
        pressure += gradient * dz
        strain += rate * pool_volume * c.melt_density / output  # the flow-weighted mean of rate × time

        # The pool's heat balance, in W and W/K; implicit, so that it is stable at any output.
        capacity = output * c.melt_heat_capacity
        wall = c.nusselt_number * c.melt_conductivity * pool_volume / depth**2
        gain = capacity * (solid - left) * (leaving - temperature) + wall * (barrel - temperature)
        softening = c.temperature_sensitivity * heating * pool_volume
        if left < 1:
            temperature += (gain + heating * pool_volume) / (capacity * (1 - left) + wall + softening)

        solid = left
        profile[i, PRESSURE], profile[i, TEMPERATURE], profile[i, STRAIN] = pressure, temperature, strain
        profile[i, SOLID], profile[i, BED] = solid, min(1.0, solid * feed_depth / profile[i, DEPTH])
    return pressure - die_pressure(c, output, temperature)


@njit(cache=True)
def operate(c: Constants, table: Matrix, screw: Vector, profile: Matrix) -> tuple[float, float]:
    """The output, or 0 if there is none; and the pressure to spare, if the feed is what limits the output."""
    lay_out(c, screw, profile)
    _, high = convey_solids(c, profile[0, DEPTH], 0.0)
    if high == 0:
        return 0.0, 0.0
    at_high = march(c, table, high, profile)
    if at_high >= 0:
        return high, at_high
    low, at_low = high, at_high
    while at_low < 0:
        if low < 1e-12:
            return 0.0, 0.0
        high, at_high, low = low, at_low, low * 0.7
        at_low = march(c, table, low, profile)

    # The Illinois method: a secant that keeps the root between the latest guess and the other.
    latest, at_latest, other, at_other = low, at_low, high, at_high
    for _ in range(200):
        if abs(at_latest) < 1e-8 * profile[-1, PRESSURE] or abs(other - latest) < 1e-12 * latest:
            return latest, 0.0
        step = at_latest * (other - latest) / (at_latest - at_other)
        at_guess = march(c, table, latest + step, profile)
        other, at_other = (latest, at_latest) if at_guess * at_latest < 0 else (other, at_other / 2)
        latest, at_latest = latest + step, at_guess
    return 0.0, 0.0


@njit(cache=True)
def outputs_and_strains(c: Constants, table: Matrix, screws: Matrix, profile: Matrix) -> Matrix:
    results = np.empty((len(screws), 2))
    for i in range(len(screws)):
        results[i, 0], _ = operate(c, table, screws[i], profile)
        results[i, 1] = profile[-1, STRAIN]
    return results
