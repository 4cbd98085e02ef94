"""What holds on a user's problem whichever method runs."""

import numpy as np
import pandas as pd
import pytest
from press import NSGA2, VARIABLES, Counted, brute_front, every_method, methods, optimize, press, problem

import paretonet as pn
from paretonet.methods.search import Proposal

pytestmark = pytest.mark.filterwarnings("error::RuntimeWarning", "ignore:No run")


@every_method
@pytest.mark.parametrize("budget", [1, 7, 50])
def test_budget_is_exact_and_the_front_is_whole(method, budget):
    simulator = Counted()
    result = optimize(problem(simulator), method, budget=budget)
    assert len(set(simulator.calls)) == len(simulator.calls) == result.evaluations == budget
    assert list(result.history[list(VARIABLES)].itertuples(index=False)) == simulator.calls
    assert list(result.front.index) == list(brute_front(result.history).index)
    assert result.generations["evaluations"].iloc[-1] == budget
    for row in result.archive.to_dict("records"):  # it holds no prediction
        assert press(row)["energy"] == pytest.approx(row["energy"], rel=1e-4)
        assert press(row)["stress"] <= 200.001


@every_method
@pytest.mark.filterwarnings("ignore:Interrupted")
def test_an_interrupted_run_ends_as_an_unbroken_one(method, tmp_path):
    whole = optimize(problem(), method, budget=60, log=tmp_path / "whole.csv")
    calls = []
    for stop, seed in [(7, 1), (16, None), (18, 1), (None, None)]:
        simulator = Counted(stop=stop)
        result = optimize(problem(simulator), method, budget=60, seed=seed, log=tmp_path / "broken.csv")
        calls += simulator.calls
        assert result.evaluations == len(calls)
    assert len(set(calls)) == len(calls) == 60
    assert (tmp_path / "broken.csv").read_bytes() == (tmp_path / "whole.csv").read_bytes()
    pd.testing.assert_frame_equal(result.history, whole.history)
    pd.testing.assert_frame_equal(result.archive, whole.archive)


@every_method
def test_failures_and_limits_are_learnt(method):
    seeds = [1] if isinstance(method, pn.Guided) else [1, 2, 3]
    history = pd.concat(optimize(problem(), method, budget=150, seed=seed).history for seed in seeds)
    assert (history["status"] == "failed").mean() < 0.2  # random sampling's share
    assert history["feasible"].mean() > 0.65  # and here it has 0.56


@every_method
def test_less_violation_beats_more(method):
    def corner(x):
        return {"throughput": x["a"], "energy": x["a"] + x["b"], "stress": 170 + 100 * (x["c"] + x["d"])}

    declared = problem(corner, variables=dict.fromkeys("abcd", (0, 1)))
    late = [optimize(declared, method, budget=60, seed=seed).history["stress"][30:] for seed in (1, 2)]
    assert pd.concat(late).median() < 245  # 270 at random


@every_method
def test_a_grid_ends_when_it_is_exhausted(method):
    simulator = Counted(lambda x: {"throughput": x["a"] - x["b"], "energy": x["a"] ** 2})
    grid = problem(simulator, variables={"a": pn.Integer(1, 5), "b": pn.Integer(-2, 2)}, constraints={})
    with pytest.warns(UserWarning, match="All 25 points"):
        optimize(grid, method, budget=100)
    assert sorted(simulator.calls) == [(a, b) for a in range(1, 6) for b in range(-2, 3)]
    assert {type(value) for call in simulator.calls for value in call} == {int}


@every_method
def test_earlier_runs_are_used_and_never_rerun(method):
    earlier = optimize(problem(), NSGA2, budget=30, seed=5).history.query("status == 'ok'")
    simulator = Counted()
    warm = optimize(problem(simulator), method, budget=20, earlier=earlier)
    cold = optimize(problem(), method, budget=20)
    assert (warm.history["origin"] == "earlier").sum() == len(earlier)
    assert warm.evaluations == len(simulator.calls) == 20
    gaps = np.array(simulator.calls)[:, None] - earlier[list(VARIABLES)].to_numpy()
    assert np.abs(gaps / [4, 2900, 100]).max(axis=2).min() > 1e-8
    assert not np.allclose(simulator.calls, cold.history[list(VARIABLES)])


@every_method
@pytest.mark.parametrize(("shift", "factor"), [(-50, 0.01), (1e9, 1), (3, 0), (0, 1e14), (0, 1e-18)])
def test_outputs_of_any_size_and_a_fixed_variable(method, shift, factor):
    def scaled(x):
        return {"throughput": shift + factor * x["a"], "energy": shift + factor * (x["a"] ** 2 + x["held"])}

    result = optimize(
        problem(scaled, variables={"held": (3, 3), "a": (0, 1)}, constraints={}), method, budget=30
    )
    assert (result.history["status"] == "ok").sum() == 30
    assert len(result.front) > 15  # all would be, but for rounding
    assert (result.history["held"] == 3).all()


@every_method
def test_nothing_feasible_gives_the_nearest_run(method):
    with pytest.warns(UserWarning, match="No run is within the limits"):
        result = optimize(problem(constraints={"stress": (None, 1)}), method, budget=30)
    assert result.front.empty
    assert result.archive.empty
    assert result.nearest["stress"] == result.history["stress"].min()


@pytest.mark.parametrize("population", [5, 6, 18, 25])
def test_any_population_runs(population):
    for name, method in methods(population).items():
        if name != "Guided":
            assert optimize(problem(), method, budget=3 * population).evaluations == 3 * population


@every_method
def test_three_objectives_run_or_are_refused_before_any_call(method, log):
    simulator = Counted()
    three = problem(simulator, objectives={"throughput": "max", "energy": "min", "stress": "min"})
    if isinstance(method, pn.Relocation):
        with pytest.raises(ValueError, match="two objectives"):
            optimize(three, method, budget=30, log=log)
        assert not simulator.calls
        assert not log.exists()
    else:
        assert (optimize(three, method, budget=30).front["stress"] <= 200).all()


@every_method
def test_asking_and_telling_in_any_order_across_restarts(method, log):
    rng, asked = np.random.default_rng(0), []
    for count in [3, 1, 9, 2, 1, 4]:
        campaign = pn.Campaign(problem(None), method, log=log, seed=1)
        new = campaign.ask(count)
        assert len(new) == count
        asked += new
        for point in rng.permutation(campaign.pending)[1:]:
            if point["temperature"] > 230:
                campaign.tell(point, failed="burnt")
            else:
                campaign.tell(point, press(point))
    history = campaign.result().history
    assert history[list(VARIABLES)].to_dict("records") == asked
    assert not history.duplicated(list(VARIABLES)).any()
    assert (history["status"] == "asked").sum() == len(campaign.pending) == 1
    assert list(campaign.result().front.index) == list(brute_front(history).index)


def test_a_method_that_only_repeats_itself_still_spends_the_budget():
    class Stuck:
        def search(self, run):
            while True:
                yield Proposal(np.full((2, run.variables), 0.5), "centre")

    result = optimize(problem(), Stuck(), budget=5)
    assert list(result.history["origin"]) == ["centre"] + ["random"] * 4


def test_without_a_budget_a_method_runs_its_generations(log):
    method, simulator = pn.NSGA2(population=6, generations=3), Counted()
    first = optimize(problem(), method, log=log)
    assert first.history["generation"].max() == 3
    assert optimize(problem(simulator), method, log=log).evaluations == first.evaluations
    assert not simulator.calls
