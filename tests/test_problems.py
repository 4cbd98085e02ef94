import numpy as np
import pytest
from pymoo.problems import get_problem

import paretonet as pn
from paretonet.parts.indicators import non_dominated
from paretonet.parts.zdt import inner_point
from paretonet.replication.measures import best_s_metric

ZDT = ["zdt1", "zdt2", "zdt3", "zdt4", "zdt6"]


def sample(problem, rows=200):
    return np.random.default_rng(0).uniform(problem.lower, problem.upper, (rows, len(problem.lower)))


@pytest.mark.parametrize("name", ZDT)
def test_values_and_bounds_agree_with_pymoo(name):
    ours, theirs = pn.benchmark(name), get_problem(name)
    X = np.vstack([sample(ours), ours.lower, ours.upper])
    np.testing.assert_array_equal([ours.lower, ours.upper], [theirs.xl, theirs.xu])
    np.testing.assert_allclose(ours.evaluate(X), theirs.evaluate(X), rtol=1e-12, atol=1e-12)


@pytest.mark.parametrize("name", ZDT)
def test_true_front_agrees_with_pymoo(name):
    theirs = pn.hypervolume(
        get_problem(name).pareto_front(n_pareto_points=20_000)
        if name != "zdt3"
        else get_problem(name).pareto_front(n_points=20_000),
        [1.1, 1.1],
    )
    assert best_s_metric(pn.benchmark(name)) == pytest.approx(theirs, abs=1e-4)


def test_best_s_metric_has_its_closed_form():
    assert best_s_metric(pn.benchmark("zdt1")) == pytest.approx(0.21 + 2 / 3, abs=1e-5)
    assert best_s_metric(pn.benchmark("zdt2")) == pytest.approx(0.21 + 1 / 3, abs=1e-5)


def test_the_second_papers_zdt6_divides_by_nine():
    assert pn.benchmark("zdt6-kobayashi").evaluate([0.25, 1])[0, 1] == pytest.approx(6.131665, abs=1e-6)
    assert pn.benchmark("zdt6", variables=2).evaluate([0.25, 1])[0, 1] == pytest.approx(9.960042, abs=1e-6)


@pytest.mark.parametrize("name", ZDT)
def test_the_known_extent_holds_all_values(name):
    problem = pn.benchmark(name)
    F = problem.evaluate(np.vstack([sample(problem), problem.upper, problem.lower]))
    assert (problem.extent[0] - 1e-6 <= F).all() and (problem.extent[1] + 1e-6 >= F).all()


@pytest.mark.parametrize("name", ZDT)
def test_a_moved_problem_has_the_same_front_elsewhere_and_random_points_score_alike(name):
    plain, moved = pn.benchmark(name), pn.benchmark(f"{name}-moved")
    X = sample(plain, 5000)
    np.testing.assert_allclose(moved.evaluate(X).mean(axis=0), plain.evaluate(X).mean(axis=0), rtol=0.01)
    best, elsewhere = X.copy(), X.copy()
    best[:, 1:] = 0
    elsewhere[:, 1:] = plain.lower[1:] + inner_point(X.shape[1] - 1) * (plain.upper - plain.lower)[1:]
    np.testing.assert_allclose(moved.evaluate(elsewhere), plain.evaluate(best), atol=1e-9)
    assert not non_dominated(moved.evaluate(np.vstack([best, elsewhere])))[: len(X)].any()


def test_shifted_zdt1_by_hand():
    # c2 = 0.2 + 0.6 * 0.2360679774, so g = 1 + 9 * (1 - c2) at x2 = 1.
    assert pn.benchmark("zdt1-shifted", variables=2).evaluate([0, 1])[0, 1] == pytest.approx(6.925233)


def test_mistakes_are_named():
    with pytest.raises(ValueError, match="did you mean 'zdt1'"):
        pn.benchmark("ZDT1")
    with pytest.raises(ValueError, match="30 variables"):
        pn.benchmark("zdt1").evaluate(np.zeros((2, 3)))
    with pytest.raises(ValueError, match=r"x2 = -0\.5"):
        pn.benchmark("zdt6-kobayashi").evaluate([0.5, -0.5])
