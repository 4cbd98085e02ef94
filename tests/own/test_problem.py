"""Mistakes are refused before the first run, and a simulator's faults cost one run each."""

import subprocess
import sys
import threading

import numpy as np
import pandas as pd
import pytest
from press import NSGA2, OBJECTIVES, VARIABLES, Counted, optimize, press, problem

import paretonet as pn


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"variables": {"gap": (5, 1)}}, "'gap' are the wrong way round"),
        ({"variables": {"gap": (0, None)}}, "'gap' must be two finite"),
        ({"variables": {"gap": (0, np.inf)}}, "'gap' must be two finite"),
        ({"variables": {"gap": (0, np.nan)}}, "'gap'"),
        ({"variables": {"gap": ("0", "1")}}, "'gap' must be a number"),
        ({"variables": {"gap": [1, 2, 3]}}, "'gap' must be a pair"),
        ({"variables": {"gap": (1e9, 1e9 + 1e-6)}}, "'gap' are too close"),
        ({"variables": {"ribs": pn.Integer(1.5, 3)}}, "'ribs' must be whole"),
        ({"variables": {"gap": (3, 3)}}, "nothing to vary"),
        ({"variables": {"energy": (0, 1)}}, "'energy' is in both"),
        ({"variables": {"status": (0, 1)}}, "'status'.*another name"),
        ({"variables": {f"x{i}": (0, 1) for i in range(501)}}, "at most 500"),
        ({"objectives": {"throughput": "biggest", "energy": "min"}}, "'throughput'.*'biggest'"),
        ({"objectives": {"energy": "min"}}, "objectives must be at least 2"),
        ({"objectives": ["throughput", "energy"]}, "objectives must be a dict"),
        ({"constraints": {"stress": 200}}, "'stress' must be a pair"),
        ({"constraints": {"stress": (None, None)}}, "'stress' are both open"),
    ],
)
def test_a_wrong_declaration_names_the_culprit(changes, message):
    with pytest.raises((TypeError, ValueError), match=message):
        problem(**changes)


@pytest.mark.parametrize(
    ("settings", "message"),
    [
        ({"budget": 0}, "budget"),
        ({"budget": 100_001}, "budget.*at most"),
        ({"budget": None, "method": None}, "budget=300"),
        ({"method": pn.NSGA2}, "brackets"),
        ({"seed": -1}, "seed"),
        ({"workers": 0}, "workers"),
        ({"timeout": 0}, "timeout"),
        ({"executor": 4}, "Executor"),
        ({"log": "runs.xlsx"}, "CSV"),
        ({"earlier": "absent.csv"}, "absent.csv"),
        ({"earlier": [1, 2]}, "DataFrame"),
    ],
)
def test_a_wrong_setting_is_refused_before_any_call(settings, message):
    simulator = Counted()
    with pytest.raises((TypeError, ValueError, OSError), match=message):
        optimize(problem(simulator), **{"method": NSGA2, "budget": 5} | settings)
    assert not simulator.calls


def test_what_cannot_be_run_is_refused():
    lock = threading.Lock()
    with pytest.raises(TypeError, match="another process"):
        optimize(problem(lambda point: lock), budget=5, workers=2)
    with pytest.raises(ValueError, match="Campaign"):
        optimize(problem(None), budget=5)
    with pytest.raises(TypeError, match=r"log= is for a pn\.Problem"):
        optimize(pn.benchmark("zdt1"), NSGA2, log="runs.csv")


def test_each_kind_of_fault_is_a_failure_with_its_reason():
    good = {"throughput": 1, "energy": np.array([2.0]), "stress": np.float32(3)}
    program = [sys.executable, "-c", "raise SystemExit('no ' + 'licence')"]
    faults = {
        "ZeroDivisionError": lambda: 1 / 0,
        "SystemExit: 3": lambda: sys.exit(3),
        "no licence": lambda: subprocess.run(program, check=True, capture_output=True),
        "returned None": lambda: None,
        "returned (1, 2)": lambda: (1, 2),
        "energy is nan": lambda: good | {"energy": float("nan")},
        "throughput is inf": lambda: good | {"throughput": float("inf")},
        "energy is None": lambda: good | {"energy": None},
        "energy is 'high'": lambda: good | {"energy": "high"},
        "stress is missing": lambda: {"throughput": 9, "energy": 0},
    }
    script = iter([lambda: pd.Series(good), *faults.values()])
    result = optimize(problem(lambda point: next(script)()), NSGA2, budget=len(faults) + 1)
    assert list(result.history["status"]) == ["ok"] + ["failed"] * len(faults)
    for expected, reason in zip(faults, result.history["reason"][1:], strict=True):
        assert expected in reason
    assert list(result.front.index) == [0]


def test_a_simulator_that_always_fails_stops_early_with_its_traceback(log):
    def misspelt(point):
        return point["thicknes"]

    with pytest.raises(RuntimeError, match=r"(?s)first 8 runs all failed.*in misspelt.*KeyError: 'thicknes'"):
        optimize(problem(misspelt), NSGA2, budget=100, log=log)
    mended = optimize(problem(), NSGA2, budget=20, log=log)
    assert mended.evaluations == 20
    assert len(mended.front) > 0


def test_other_outputs_are_kept_and_the_point_is_safe_from_the_simulator():
    def talkative(point):
        echo = {"speed": point["speed"], "status": 0, "mesh": "fine", "modes": np.arange(2)}
        point.clear()
        return {"throughput": 1, "energy": 2, "stress": 3} | echo

    row = optimize(problem(talkative), NSGA2, budget=1).history.iloc[0]
    assert row[["status", "output_status", "mesh", "modes"]].tolist() == ["ok", 0, "fine", "[0, 1]"]
    assert "output_speed" not in row


def test_limits_on_both_sides_and_on_an_objective():
    limits = {"stress": (50, 200), "energy": (-np.inf, 20)}
    history = optimize(problem(constraints=limits), NSGA2, budget=60).history
    assert history["feasible"].equals(history["stress"].between(50, 200) & (history["energy"] <= 20))
    assert 0 < history["feasible"].sum() < 60


def test_the_box_reaches_the_bounds_and_shares_integers_evenly():
    declared = pn.Problem(variables={"a": (np.pi, 1e3 / 3), "n": pn.Integer(2, 8)}, objectives=OBJECTIVES)
    values = declared.in_units(np.linspace(0, 1, 700)[:, None].repeat(2, axis=1))
    assert np.pi <= values[0, 0] < np.pi + 1e-5
    assert 1e3 / 3 - 1e-5 < values[-1, 0] <= 1e3 / 3
    assert np.bincount(values[:, 1].astype(int)).tolist() == [0, 0] + [100] * 7


def test_without_a_log_nothing_is_lost_to_ctrl_c_or_an_error():
    with pytest.warns(UserWarning, match="Interrupted after 11 runs"):
        result = optimize(problem(Counted(stop=11)), NSGA2, budget=50)
    assert len(result.history) == 11

    class Faulty:
        def search(self, run):
            yield from run.evaluate(run.first_population(4))
            raise MemoryError

    with pytest.raises(MemoryError) as caught:
        optimize(problem(press), Faulty(), budget=50)
    assert caught.value.result.history[list(VARIABLES)].shape == (4, 3)


def test_a_benchmark_needs_nothing_of_this_subpackage():
    code = (
        "import sys, paretonet as pn; pn.optimize(pn.benchmark('zdt1'), pn.NSGA2(), budget=100);"
        "assert 'paretonet.own' not in sys.modules"
    )
    subprocess.run([sys.executable, "-c", code], check=True)
