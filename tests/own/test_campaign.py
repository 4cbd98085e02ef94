"""Ask and tell."""

import pandas as pd
import pytest
from press import NSGA2, OBJECTIVES, VARIABLES, Counted, optimize, press, problem

import paretonet as pn

OUTPUTS = {"throughput": 30, "energy": 9, "stress": 100}


def cool(point):
    return press(point | {"temperature": 190})


def test_by_hand_a_method_takes_the_steps_that_optimize_takes():
    campaign = pn.Campaign(problem(None), NSGA2, seed=1)
    for _ in range(30):
        [point] = campaign.ask()
        campaign.tell(point, cool(point))
    pd.testing.assert_frame_equal(
        campaign.result().history, optimize(problem(cool), NSGA2, budget=30).history
    )


def test_the_default_method_learns_one_point_at_a_time():
    campaign = pn.Campaign(problem(None), seed=1)
    for _ in range(30):
        [point] = campaign.ask()
        campaign.tell(point, cool(point))
    guided, random = campaign.result(), optimize(problem(cool), pn.NSGA2(30), budget=30)
    assert guided.s_metric([30], random.reference) > random.s_metric([30])


def test_slips_are_refused_and_the_point_stays_pending(log):
    campaign = pn.Campaign(problem(None), NSGA2, log=log)
    [point] = campaign.ask()
    with pytest.raises(ValueError, match=r"energy is missing.*failed="):
        campaign.tell(point, {"throughput": 30, "enrgy": 9, "stress": 100})
    with pytest.raises(ValueError, match="speed must be at least 100"):
        campaign.tell(point | {"speed": 5}, OUTPUTS)
    assert campaign.pending == [point]
    campaign.tell(point, OUTPUTS)
    campaign.tell(point, OUTPUTS)  # as when a cell runs twice
    with pytest.raises(ValueError, match="already has another result"):
        campaign.tell(point, OUTPUTS | {"energy": 1})
    assert campaign.result().history["energy"].tolist() == [9]


def test_points_of_ones_own_choosing(log):
    campaign = pn.Campaign(problem(None), NSGA2, log=log, seed=1)
    first, second = campaign.ask(2)
    rounded = {name: round(value) for name, value in first.items()}
    campaign.tell(rounded, OUTPUTS, instead_of=first)
    own = {"thickness": 2, "speed": 500, "temperature": 190}
    with pytest.raises(ValueError, match="must be a pending point"):
        campaign.tell(own, OUTPUTS, instead_of=first)
    campaign.tell(own, OUTPUTS)
    assert campaign.pending == [second]
    assert campaign.result().history[list(VARIABLES)].to_dict("records") == [rounded, second, own]
    assert first not in campaign.ask(3)


def test_optimize_takes_over_and_runs_the_pending_points_first(log):
    asked, simulator = pn.Campaign(problem(None), NSGA2, log=log, seed=1).ask(3), Counted()
    assert optimize(problem(simulator), NSGA2, budget=10, log=log).evaluations == len(simulator.calls) == 10
    assert simulator.calls[:3] == [tuple(point.values()) for point in asked]


def test_a_grid_runs_out():
    campaign = pn.Campaign(pn.Problem(variables={"n": pn.Integer(1, 3)}, objectives=OBJECTIVES), seed=1)
    assert sorted(point["n"] for point in campaign.ask(5)) == [1, 2, 3]
    assert campaign.ask() == []
    assert campaign.result().message == "All 3 points that the variables allow have been tried."
