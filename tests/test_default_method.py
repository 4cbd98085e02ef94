"""The default method: its mathematics against independent computations, and its behaviour for a user."""

import moocore
import numpy as np
import pandas as pd
import pytest
from scipy import stats
from scipy.spatial.distance import pdist

import paretonet as pn
from paretonet.driver.ledger import Ledger
from paretonet.driver.loop import drive, new_run
from paretonet.methods.search import Outcome
from paretonet.own.default.evidence import MOST_ROWS, Evidence
from paretonet.own.default.forward import Forward, misfit, tune
from paretonet.own.default.gain import log_chance, log_gain, open_boxes
from paretonet.own.default.proposers import anywhere, gap
from paretonet.own.default.tactics import TACTICS, Rota


def numerical_slopes(function, x, step=1e-5):
    return np.array([(function(x + dx) - function(x - dx)) / (2 * step) for dx in step * np.eye(len(x))])


def share_of_front(problem, F):
    reference = np.full(2, 1.1)
    return pn.hypervolume(F, reference) / pn.hypervolume(problem.true_front(), reference)


def sphere_front(rng, count, objectives):
    points = np.abs(rng.normal(size=(count, objectives)))
    return points / np.linalg.norm(points, axis=1, keepdims=True)


def machine(x):
    if x["temperature"] > 230:
        raise RuntimeError("melted")
    return {
        "throughput": x["speed"] * x["temperature"] / x["thickness"],
        "energy": x["speed"] ** 1.5 + 20 * x["temperature"],
        "stress": 0.2 * x["speed"] / x["thickness"] ** 2,
    }


def machine_problem(simulate=machine):
    return pn.Problem(
        simulate,
        variables={"thickness": (1, 5), "speed": (100, 3000), "temperature": (150, 250)},
        objectives={"throughput": "max", "energy": "min"},
        constraints={"stress": (None, 200)},
    )


def two_bowls(change=lambda values: values):
    """Its Pareto set is a in [0.2, 0.8] with b = 0.3."""

    def simulate(x):
        values = np.array([(x["a"] - centre) ** 2 + (x["b"] - 0.3) ** 2 for centre in (0.2, 0.8)])
        return dict(zip("fg", change(values), strict=True))

    return pn.Problem(simulate, variables={"a": (0, 1), "b": (0, 1)}, objectives={"f": "min", "g": "min"})


def history(problem, budget, **settings):
    return pn.optimize(problem, budget=budget, seed=1, progress=False, **settings).history


@pytest.mark.parametrize("objectives", [1, 2, 3, 5])
def test_a_certain_prediction_gains_the_exact_hypervolume(objectives):
    rng = np.random.default_rng(0)
    front, reference = sphere_front(rng, 12, objectives), np.full(objectives, 1.1)
    boxes = open_boxes(front, np.full(objectives, -2.0), reference)
    points = rng.random((30, objectives))
    gains = np.exp(log_gain(points, np.full_like(points, 1e-9), boxes, np.ones(boxes.shape[2]))[:, 0])
    before = moocore.hypervolume(front, ref=reference)
    exact = [moocore.hypervolume(np.vstack([front, point]), ref=reference) - before for point in points]
    assert max(exact) > 0.01
    np.testing.assert_allclose(gains, exact, atol=1e-7)


def test_the_expected_gain_and_the_chance_follow_students_t():
    rng = np.random.default_rng(0)
    front, reference = sphere_front(rng, 6, 2), np.full(2, 1.1)
    boxes = open_boxes(front, np.full(2, -50.0), reference)
    mean, scale = np.array([[0.7, 0.6]]), np.array([[0.1, 0.2]])
    samples = mean + scale * stats.t(4).ppf(stats.qmc.Sobol(2, seed=0).random(4096))
    volumes = [moocore.hypervolume(np.vstack([front, sample]), ref=reference) for sample in samples]
    gain = np.exp(log_gain(mean, scale, boxes, np.ones(boxes.shape[2]))[0, 0])
    assert gain == pytest.approx(np.mean(volumes) - moocore.hypervolume(front, ref=reference), rel=0.02)
    means = np.array([-30.0, -1.0, 0.0, 2.0, 500.0])
    np.testing.assert_allclose(
        log_chance(means, np.full(5, 2.0))[0], stats.t(4).logcdf(-means / 2), rtol=1e-6
    )


def test_the_slopes_of_the_misfit_match_finite_differences():
    rng = np.random.default_rng(0)
    X, t, settings = rng.random((20, 3)), rng.random(20), np.append(rng.normal(size=6), [-3, 0.7])
    expected = numerical_slopes(lambda each: misfit(each, X, t)[0], settings)
    np.testing.assert_allclose(misfit(settings, X, t)[1], expected, rtol=1e-4, atol=1e-5)


def test_the_slopes_of_the_score_match_finite_differences():
    rng = np.random.default_rng(0)
    X, evidence = rng.random((15, 3)), Evidence(3, 2)
    evidence.add(Outcome(X, rng.random((15, 2)), rng.normal(size=(15, 1))))
    outlook = evidence.survey()[0]
    outlook.aim(wide=False, doubt=0.7)
    for x in rng.random((3, 3)):
        expected = numerical_slopes(lambda each: outlook.score(each[None])[0][0], x)
        np.testing.assert_allclose(
            outlook.score(x[None], with_slopes=True)[1][0], expected, rtol=1e-3, atol=1e-3
        )


def test_the_forward_model_learns_a_skewed_output_and_sees_through_noise():
    rng = np.random.default_rng(0)
    X = rng.random((160, 4))
    y = np.exp(3 * X[:, 0] + np.sin(5 * X[:, 1]))
    model = Forward(X[:60], y[:60], tune(X[:60], y[:60], None, True))
    assert np.median(np.abs(model.unwarp(model.predict(X[60:]).mean) / y[60:] - 1)) < 0.02
    noisy = X[:, 0] + rng.normal(0, 0.1, len(X))
    assert np.std(Forward(X, noisy, tune(X, noisy, None, True)).smoothed() - X[:, 0]) < 0.05


def test_a_long_record_of_many_objectives_gives_models_of_bounded_size():
    rng = np.random.default_rng(0)
    X, evidence = rng.random((2000, 6)), Evidence(6, 5)
    evidence.add(Outcome(X, X[:, :5] / np.linalg.norm(X[:, :5], axis=1, keepdims=True) * (1 + X[:, 5:])))
    outlook = evidence.survey()[0]
    outlook.aim(wide=False, doubt=0.2)
    assert {len(model.X) for model in outlook.objectives} == {MOST_ROWS}
    assert outlook.boxes.shape[2] < len(outlook.front) * 2
    assert np.isfinite(outlook.score(X[:50])[0]).all()


def test_a_tactic_that_advances_the_front_earns_turns_and_none_is_starved():
    rota = Rota(TACTICS)
    before = np.bincount(rota.deal(0, 200))
    for _ in range(10):
        rota.reward(np.arange(len(TACTICS)), np.eye(len(TACTICS))[-1])
    after = np.bincount(rota.deal(0, 200))
    assert after[-1] > 2 * before[-1]
    assert after.min() > 10


@pytest.mark.parametrize(("name", "least"), [("zdt1", 0.9), ("zdt1-shifted", 0.7)])
def test_a_hundred_evaluations_find_most_of_the_front(name, least):
    problem = pn.benchmark(name)
    assert share_of_front(problem, history(problem, 100)[["f1", "f2"]]) > least


def test_a_larger_budget_extends_the_same_run():
    problem = pn.benchmark("zdt6")
    pd.testing.assert_frame_equal(history(problem, 40)[:31], history(problem, 31))


def test_a_resumed_run_equals_an_unbroken_one(tmp_path):
    for budget in (7, 23, 35):
        resumed = history(machine_problem(), budget, log=tmp_path / "runs.csv")
    columns = ["thickness", "speed", "temperature", "origin", "status"]
    pd.testing.assert_frame_equal(resumed[columns], history(machine_problem(), 35)[columns])


def test_earlier_runs_take_the_place_of_the_first_design():
    earlier = history(two_bowls(), 12)[["a", "b", "f", "g"]]
    new = history(two_bowls(), 8, earlier=earlier)[12:]
    assert len(new) == 8
    assert "initial" not in set(new["origin"])


def test_it_fails_less_often_than_chance_even_where_the_front_borders_on_failure():
    runs = history(machine_problem(), 150)
    assert (runs["status"] == "failed").sum() < 150 / 5


def test_it_finds_and_stays_in_a_feasible_region_that_chance_would_miss():
    def simulate(x):
        values = np.array(list(x.values()))
        return {"f": values[0], "g": values[1], "distance": np.linalg.norm(values - [0.7, 0.3, 0.6, 0.8])}

    problem = pn.Problem(
        simulate,
        variables=dict.fromkeys("abcd", (0, 1)),
        objectives={"f": "min", "g": "min"},
        constraints={"distance": (None, 0.15)},  # a four-hundredth of the box
    )
    feasible = history(problem, 60).query("distance <= 0.15")
    assert len(feasible) > 8
    assert (feasible["f"] + feasible["g"]).min() < 1 - 0.15  # the least is 1 - 0.15·√2


def test_it_finds_an_integer_front_in_a_small_part_of_the_grid():
    def simulate(x):
        miss = (x["b"] - 13) ** 2 + (x["c"] - 4) ** 2
        return {"f": x["a"] + miss, "g": 9 - x["a"] + miss}

    variables = {"a": pn.Integer(0, 9), "b": pn.Integer(0, 20), "c": pn.Integer(0, 20)}
    runs = history(pn.Problem(simulate, variables=variables, objectives={"f": "min", "g": "min"}), 60)
    assert runs.query("b == 13 and c == 4")["a"].nunique() >= 8


def test_offspring_help_with_binary_choices():
    weights, values = np.random.default_rng(0).uniform(1, 10, (2, 20))

    def pack(x):
        taken = np.array(list(x.values()))
        return {"weight": weights @ taken / weights.sum(), "left": 1 - values @ taken / values.sum()}

    variables = {f"x{i}": pn.Integer(0, 1) for i in range(20)}
    problem = pn.Problem(pack, variables=variables, objectives={"weight": "min", "left": "min"})
    whole, without = (
        pn.optimize(problem, method, budget=100, seed=0, progress=False).s_metric([100], [1, 1])[0]
        for method in (pn.Guided(), pn.Guided(proposers=(gap, anywhere)))
    )
    assert whole > without + 0.005


@pytest.mark.parametrize("change", [lambda f: f - 50, lambda f: 1e9 + 1e6 * f, lambda f: f * [1e-9, 1e9]])
def test_the_units_of_the_outputs_do_not_matter(change):
    late = history(two_bowls(change), 30)[15:]
    assert (late["b"] - 0.3).abs().median() < 0.03


def test_constant_outputs_still_give_distinct_points():
    assert pdist(history(two_bowls(lambda f: [1.0, 0.0]), 25)[["a", "b"]]).min() > 0


def test_noise_does_not_stop_it_nearing_the_pareto_set():
    rng = np.random.default_rng(0)
    late = history(two_bowls(lambda f: f + rng.normal(0, 0.02, 2)), 70)[30:]
    assert (late["b"] - 0.3).abs().median() < 0.1  # 0.25 by chance


def test_a_batch_is_full_distinct_and_nearly_as_good():
    problem = pn.benchmark("zdt1")
    ledger = Ledger(problem, 104)
    drive(pn.Guided(), new_run(30, 2, 1, budget=104, batch=8), ledger)
    runs = ledger.history()
    assert set(runs["generation"].value_counts().drop(1)) == {8}
    assert pdist(runs[problem.variables]).min() > 0
    assert share_of_front(problem, runs[["f1", "f2"]]) > 0.85


def test_impossible_settings_are_refused_by_name():
    with pytest.raises(ValueError, match="generations"):
        pn.Guided(generations=0)
    with pytest.raises(ValueError, match="proposers"):
        pn.Guided(proposers=())
