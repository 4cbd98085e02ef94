import numpy as np
import pandas as pd
import pytest
from scipy import stats

from paretonet.replication.intervals import Estimate, mean_of
from paretonet.replication.savings import evaluations_to_reach, on_equation_18, saving, savings_by_level
from paretonet.replication.verdicts import judge, judge_equivalent


def table(speeds, near=1):
    """Curves that rise in a straight line, each method at its own speed."""
    grid = np.arange(1000, 12_001, 1000)
    return pd.concat(
        pd.DataFrame({"problem": "p", "method": method, "seed": seed, "evaluations": grid}).assign(
            s_far=grid * speed * (1 + seed), s_metric=lambda rows: near * rows["s_far"]
        )
        for method, speed in speeds.items()
        for seed in range(4)
    )


def test_twice_as_fast_saves_half_and_shared_seeds_stay_paired():
    assert saving(table({"RPSGAe": 1, "fast": 2}), "fast") == pytest.approx((50, 50, 50))


def test_the_far_reference_serves_where_the_baseline_scores_nothing():
    row = savings_by_level(table({"RPSGAe": 1, "fast": 4}, near=0), ["fast"], [4000]).iloc[0]
    assert (row["saving"], row["reference"]) == (pytest.approx(75), "far")


def test_a_curve_that_never_gets_there_is_charged_its_budget_and_marked():
    rows = savings_by_level(table({"RPSGAe": 1, "slow": 0.5}), ["slow"], [2000, 8000])
    assert rows["saving"].tolist() == pytest.approx([-100, -50])
    assert rows[["never", "bound"]].to_numpy().tolist() == [[0, False], [3, True]]
    assert rows["low"].tolist() == [pytest.approx(-100), -np.inf]


def test_falling_short_at_the_budget_is_no_tie():
    assert judge_equivalent(saving(table({"RPSGAe": 1, "slow": 0.1}), "slow", [12_000])) == "inconclusive"


def test_reaching_a_level_by_hand():
    S = np.array([[0, 1, 1], [0.2, 0.2, 0.3], [2, 2, 2]])
    assert evaluations_to_reach(np.array([10, 20, 30]), S, 0.5).tolist() == [15, np.inf, 2.5]


def test_the_two_denominators():
    assert on_equation_18(Estimate(100 * (1 - 6 / 8.5), -np.inf, 50)) == pytest.approx(
        (100 * 2.5 / 6, -100, 100)
    )


def test_the_interval_of_a_mean_agrees_with_students():
    values = np.random.default_rng(1).normal(size=400)
    expected = stats.ttest_1samp(values, 0).confidence_interval()
    assert mean_of(values) == pytest.approx((values.mean(), *expected), abs=0.01)


@pytest.mark.parametrize(
    ("ours", "published", "verdict"),
    [
        ((30, 25, 35), 38, "reproduced"),
        ((15, 5, 40), 38, "partly"),
        ((2, -5, 9), 38, "not reproduced"),
        ((-20, -30, -10), 38, "not reproduced"),
        ((20, -5, 45), 38, "inconclusive"),
        ((3, 1, 5), None, "reproduced"),
        ((0, -4, 4), None, "not reproduced"),
        ((5, -4, 14), None, "inconclusive"),
    ],
)
def test_verdicts(ours, published, verdict):
    assert judge(Estimate(*ours), published) == verdict


def test_equivalence():
    verdicts = [judge_equivalent(Estimate(x, x - 4, x + 4), tie=50) for x in (45, 42, 30)]
    assert verdicts == ["reproduced", "inconclusive", "not reproduced"]
