"""The extruder against closed forms derived here, conservation laws and grid refinement."""

import pickle
from dataclasses import fields
from itertools import product
from pathlib import Path

import numpy as np
import pytest
from numpy import cos, pi, sin, sqrt, tan
from scipy.integrate import cumulative_trapezoid, quad
from scipy.optimize import brentq

from paretonet.extruder import Extruder, Machine, Operation, Polymer, extruder_problem, zones
from paretonet.extruder.channel import ChannelFlow, flow_table

CORNERS = np.array(list(product((100, 400), (170, 400), (20, 26), (26, 32))), dtype=float)
SCREWS = np.vstack([CORNERS, np.random.default_rng(0).uniform(CORNERS[0], CORNERS[-1], (200, 4))])
CENTRE = CORNERS.mean(axis=0)
SETTINGS = [item for group in (Machine, Polymer, Operation) for item in fields(group)]

# The default machine, in SI units.
ANGLE, SPEED = np.arctan(1 / pi), pi * 0.036 * 50 / 60
WIDTH = 0.036 * cos(ANGLE) - 0.003
NEWTONIAN = {"power_index": 1, "temperature_sensitivity": 0}
EVEN_BARREL = {"barrel_start_temperature": 180, "barrel_end_temperature": 180}
# Melts within the first step, and leaves only the melt pump.
PUMP = {"melt_conductivity": 1e9, "solid_density": 780, "bulk_density": 780, "screw_friction": 0} | {
    "cooled_length": 1e-6,
    "flight_clearance": 0,
    "steps": 400,
}


def profile_at(extruder, screw, output):
    """The march at an imposed output in kg/s."""
    profile = np.zeros((zones.SECTIONS * extruder.steps + 1, 7))
    table = flow_table(extruder.polymer.power_index, extruder.machine.helix_angle, extruder.nodes)
    zones.lay_out(extruder.constants, np.array(screw) / 1000, profile)
    zones.march(extruder.constants, table, output, profile)
    return profile


def velocities(power_index, share, heights):
    flow = ChannelFlow(power_index, ANGLE, nodes=64)
    rates = flow.shear_rates(flow.solve(share, guess=np.array([1.0, -0.5, 0, 1])), heights)
    return cumulative_trapezoid(rates, heights, initial=0)


def test_newtonian_metering_is_drag_flow_less_back_flow():
    D, L, H, angle, viscosity, pressure = 0.075, 1.9, 0.006, np.radians(20), 100, 7e6
    drag = pi**2 * D**2 * H * sin(angle) * cos(angle) / 2
    back = pressure * pi * D * H**3 * sin(angle) ** 2 / (12 * viscosity * L)
    assert (drag, back) == pytest.approx((53_528e-9, 18_278e-9), rel=1e-4)
    # Poiseuille's tube that passes this flow at this pressure.
    die_length = pressure * pi * 0.002**4 / (8 * viscosity * (drag - back))
    geometry = {"barrel_diameter": 75, "screw_length": 1900, "pitch": pi * 75 * tan(angle), "flight_width": 0}
    die = {"die_diameter": 4, "die_length": die_length * 1000}
    extruder = Extruder.of(**NEWTONIAN, **PUMP, **geometry, **die, screw_speed=60, consistency=viscosity)
    point = extruder.simulate(300, 300, 63, 63)
    assert point.output == pytest.approx((drag - back) * 780 * 3600, rel=1e-3)
    assert point.die_pressure == pytest.approx(7, rel=1e-3)


@pytest.mark.parametrize(("root", "expected"), [(32, 7.9), (26, 19.7)])
def test_an_open_die_gives_the_drag_flow(root, expected):
    point = Extruder.of(**NEWTONIAN, **PUMP, die_length=1e-4).simulate(200, 200, root, root)
    assert point.output == pytest.approx(
        SPEED * cos(ANGLE) * WIDTH * (36 - root) / 4000 * 780 * 3600, rel=1e-3
    )
    assert point.output == pytest.approx(expected, abs=0.05)


def test_drag_flow_between_plates_has_a_wats_of_twice_length_over_depth():
    # At a very small helix angle, nothing flows across the channel.
    extruder = Extruder.of(**NEWTONIAN, **PUMP, pitch=0.5, flight_width=0, die_length=1e-4)
    unwound = 936 / sin(extruder.machine.helix_angle)
    assert extruder.simulate(200, 200, 30, 30).wats == pytest.approx(2 * unwound / 3, rel=2e-3)


@pytest.mark.parametrize("share", [0.2, 0.5, 0.6])
def test_the_shortest_newtonian_residence_time_is_three_quarters_of_the_mean(share):
    heights = np.linspace(0, 1, 3001)
    down, across = velocities(1, share, heights)
    eye = np.argmin(cumulative_trapezoid(across, heights, initial=0))  # of the circulation: the fastest path
    assert heights[eye] == pytest.approx(2 / 3, abs=1e-3)
    assert np.trapezoid(down, heights) / down[eye] == pytest.approx(3 / 4, rel=1e-3)


@pytest.mark.parametrize("n", [0.2, 0.345, 0.7])
def test_the_power_law_table_meets_its_limits(n):
    table = flow_table(n, 0.0, 32)
    assert table[len(table) // 2] == pytest.approx([0, 0.5 ** (n + 1), 0.5], abs=1e-6)  # simple shear
    wall_rate = 2 + 1 / n  # of a slit of unit depth at a mean speed of 1/2
    assert table[-1, 0] == pytest.approx(-2 * wall_rate**n, rel=1e-3)
    assert table[-1, 1] == pytest.approx(-table[-1, 0] / 2)  # all of the pressure's work becomes heat
    assert (np.diff(flow_table(n, ANGLE, 32)[:, 0]) < 0).all()


@pytest.mark.parametrize("share", [0.3, 0.5, 0.7])
def test_the_velocity_profile_conserves_mass(share):
    heights = np.linspace(0, 1, 2001)
    velocity = velocities(0.345, share, heights)
    assert velocity[:, -1] == pytest.approx((1 - share) * np.array([cos(ANGLE), sin(ANGLE)]), abs=1e-4)
    assert np.trapezoid(velocity, heights) == pytest.approx([share * cos(ANGLE) / 2, 0], abs=1e-4)


def test_the_die_passes_the_screws_output():
    for screw in CORNERS:
        point = Extruder().simulate(*screw)
        k = 3e4 * np.exp(-0.0068 * (point.melt_temperature - 190))
        stress_over_radius = point.die_pressure * 1e6 / (2 * 0.060)
        flow, _ = quad(lambda r, s: pi * r**2 * (s * r) ** (1 / 0.345), 0, 0.0025, (stress_over_radius / k,))
        assert flow * 780 * 3600 == pytest.approx(point.output, rel=1e-4)
        assert 5 < point.die_pressure < 30


def melting_parameter(output, depth):
    """Tadmor's ψ for a melt too thin to heat itself, at a barrel of 180 °C."""
    enthalpy = 2000 * (130 - 25) + 200e3 + 2500 * 50 * 2 / 3
    return sqrt(SPEED * sin(ANGLE) * 780 * 0.25 * 50 / (2 * enthalpy)) * sqrt(WIDTH) * depth / output


@pytest.mark.parametrize("D3", [20, 26, 32])
def test_melting_follows_tadmor_in_a_constant_and_a_tapered_channel(D3):
    extruder, output, depth = Extruder.of(**EVEN_BARREL, consistency=1e-6, steps=200), 0.003, 0.008
    profile = profile_at(extruder, [90, 800, 20, D3], output)[200:601]
    z = (profile[:, zones.POSITION] - 0.090) / sin(ANGLE)
    psi, slope = melting_parameter(output, depth), (D3 - 20) / 2000 / z[-1]
    end = depth / psi * (2 - slope / psi)
    assert z[np.argmax(profile[:, zones.SOLID] == 0)] == pytest.approx(end, abs=z[-1] / 200)
    z, H = z[z < end], depth - slope * z[z < end]
    bed = (psi / slope - (psi / slope - 1) * sqrt(depth / H) if slope else 1 - psi * z / (2 * depth)) ** 2
    assert profile[: len(z), zones.BED] == pytest.approx(bed, abs=1e-3)


def test_the_bed_fills_the_channel_where_the_taper_outruns_melting():
    extruder, output = Extruder.of(**EVEN_BARREL, consistency=1e-6), 0.004
    for ratio in (0.9, 1.1):
        L2 = 6 / (ratio * melting_parameter(output, 0.008)) * sin(ANGLE)
        profile = profile_at(extruder, [90, L2, 20, 32], output)[33:49]
        assert ((profile[:, zones.BED] == 1) == (ratio > 1)).all()


def test_the_melt_settles_where_conduction_removes_the_viscous_heat():
    extruder = Extruder.of(
        **NEWTONIAN, **EVEN_BARREL, consistency=2000, screw_length=9000, flight_clearance=0
    )
    drag_flow = 780 * SPEED * cos(ANGLE) * WIDTH * 0.002 / 2
    # Cross-channel shear, v(6y - 2), dissipates four times as much as simple shear.
    heating = 2000 * (SPEED / 0.002) ** 2 * (cos(ANGLE) ** 2 + 4 * sin(ANGLE) ** 2)
    temperature = profile_at(extruder, [200, 200, 32, 32], drag_flow)[-1, zones.TEMPERATURE]
    assert temperature - 180 == pytest.approx(heating * 0.002**2 / (3 * 0.25), rel=1e-3)


def test_on_a_frictionless_screw_the_plug_moves_at_right_angles_to_the_flight():
    _, output = zones.convey_solids(Extruder.of(screw_friction=0, flight_width=0).constants, 0.005, 0)
    annulus = pi / 4 * (0.036**2 - 0.026**2)
    assert output == pytest.approx(495 * annulus * SPEED * sin(ANGLE) * cos(ANGLE))


def test_solids_in_a_shallow_channel_obey_the_flat_force_balance():
    constants, depth = Extruder.of(flight_width=0, screw_friction=0.1).constants, 1e-6

    def growth(phi):  # barrel drag, less friction on the root and on the pushing flight
        return (0.45 * cos(ANGLE + phi) - 0.1 - 0.1 * 0.45 * sin(ANGLE + phi)) / depth / sin(ANGLE)

    def output(phi):
        return 495 * 0.036 * cos(ANGLE) * depth * SPEED * sin(phi) / sin(ANGLE + phi)

    expected = growth(0.3), output(brentq(growth, 0, pi / 2))
    assert zones.convey_solids(constants, depth, output(0.3)) == pytest.approx(expected, rel=1e-3)


def test_halving_the_grid_changes_both_objectives_by_under_half_a_percent():
    coarse = Extruder()
    fine = Extruder(steps=2 * coarse.steps, nodes=2 * coarse.nodes)
    assert coarse.evaluate(SCREWS) == pytest.approx(fine.evaluate(SCREWS), rel=0.005)


def test_profiles_are_physical_and_agree_with_the_objectives():
    extruder = Extruder()
    for screw, objectives in zip(CORNERS, extruder.evaluate(CORNERS), strict=True):
        point = extruder.simulate(*screw)
        profile = point.profile
        assert [point.output, point.wats] == pytest.approx(objectives)
        assert profile.solid_fraction.is_monotonic_decreasing and profile.strain.is_monotonic_increasing
        assert profile[["solid_fraction", "bed_width"]].stack().between(0, 1).all()
        assert (profile.pressure >= 0).all()
        assert profile.melt_temperature[profile.position > 90].between(130, 260).all()


def test_starving_plugging_and_unfinished_melting_are_outcomes():
    ordinary = Extruder().simulate(*CENTRE)
    assert (ordinary.starved, ordinary.plugged, ordinary.unmelted) == (False, False, 0)
    starved = Extruder().simulate(200, 200, 26, 26)
    assert starved.starved
    assert starved.output == pytest.approx(zones.convey_solids(Extruder().constants, 0.005, 0)[1] * 3600)
    cold = Extruder.of(barrel_start_temperature=135, barrel_end_temperature=135).simulate(100, 170, 20, 28)
    assert cold.plugged and 0 < cold.unmelted < 1 and 0 < cold.wats < ordinary.wats


def test_the_problem_is_finite_and_its_objectives_conflict():
    problem = pickle.loads(pickle.dumps(extruder_problem()))
    assert (problem.variables, problem.objectives) == (
        ["L1", "L2", "D1", "D3"],
        {"output": "max", "WATS": "max"},
    )
    assert np.array_equal([problem.lower, problem.upper], CORNERS[[0, -1]])
    F = problem.evaluate(SCREWS)
    assert np.isfinite(F).all() and (problem.reference < F).all()
    assert problem.extent == pytest.approx(np.array([F.min(axis=0), F.max(axis=0)]), rel=0.01)
    assert np.corrcoef(F.T)[0, 1] < -0.5
    assert np.array_equal(problem.evaluate(SCREWS[::-1]), F[::-1])  # no state passes between screws


def test_the_extent_includes_a_peak_between_the_grids_points():
    problem = extruder_problem()
    wats = problem.evaluate([[L1, 170, 20, 32] for L1 in range(100, 176)])[:, 1]
    assert 0 < wats.argmax() < len(wats) - 1
    assert problem.extent[1, 1] == pytest.approx(wats.max(), abs=0.1)


@pytest.mark.parametrize("variable", range(4))
def test_every_variable_matters_and_acts_smoothly(variable):
    X = np.tile([250.0, 285, 23, 31], (401, 1))
    X[:, variable] = np.linspace(CORNERS[0, variable], CORNERS[-1, variable], len(X))
    logs = np.log(Extruder().evaluate(X))
    assert (np.ptp(logs, axis=0) > 0.01).all()
    assert (np.abs(np.diff(logs, axis=0)) < np.ptp(logs, axis=0) / 50).all()


@pytest.mark.parametrize("item", SETTINGS, ids=lambda item: item.name)
def test_every_setting_matters_and_is_documented(item):
    changed = Extruder.of(**{item.name: item.default * 1.05})
    assert changed.evaluate(CENTRE) != pytest.approx(Extruder().evaluate(CENTRE), rel=1e-7)
    page = (Path(__file__).parents[1] / "docs" / "extruder.md").read_text(encoding="utf-8")
    assert f"| `{item.name}` | {item.default:g} {item.metadata['unit']}".rstrip() + " |" in page


def test_settings_combine_and_bounds_can_follow_the_machine():
    assert Extruder.of(machine=Machine(pitch=30), die_length=40).machine == Machine(pitch=30, die_length=40)
    larger = extruder_problem(barrel_diameter=45, pitch=45, bounds={"D1": (26, 33), "D3": (34, 40)})
    assert list(larger.upper) == [400, 400, 33, 40]
    assert (larger.extent[:, 0] > extruder_problem().extent[:, 0]).all()


@pytest.mark.parametrize(
    ("settings", "error", "message"),
    [
        ({"screw_sped": 60}, ValueError, "did you mean 'screw_speed'"),
        ({"screw_speed": 0}, ValueError, r"screw_speed \(rpm\) must be above 0"),
        ({"screw_speed": "fast"}, TypeError, "must be a number"),
        ({"consistency": np.nan}, ValueError, "consistency"),
        ({"power_index": 1.5}, ValueError, "at most 1"),
        ({"barrel_end_temperature": 120}, ValueError, "melting_point"),
        ({"feed_temperature": 140}, ValueError, "melting_point"),
        ({"bulk_density": 1000}, ValueError, "cannot exceed"),
        ({"flight_width": 35}, ValueError, "leaves no channel"),
        ({"flight_width": 33}, ValueError, "no channel at its root"),
        ({"barrel_diameter": 30}, ValueError, "barrel_diameter"),
        ({"screw_length": 700}, ValueError, "screw_length"),
        ({"cooled_length": 150}, ValueError, "cooled_length"),
        ({"screw_friction": 0.9}, ValueError, "screw_friction"),
        ({"polymer": "HDPE"}, TypeError, "instance of Polymer"),
        ({"polymer": "HDPE", "consistency": 1e4}, TypeError, "instance of Polymer"),
        ({"steps": 1}, ValueError, "steps"),
        ({"bounds": {"D2": (1, 2)}}, ValueError, "bounds"),
        ({"bounds": {"D1": (26, 20)}}, ValueError, "upper bound of D1"),
        ({"bounds": {"D1": 22}}, ValueError, "lower, upper"),
    ],
)
def test_impossible_settings_are_refused_by_name(settings, error, message):
    with pytest.raises(error, match=message):
        extruder_problem(**settings)
