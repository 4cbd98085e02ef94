import moocore
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from hypothesis.extra.numpy import arrays
from pymoo.operators.survival.rank_and_crowding.metrics import calc_crowding_distance
from pymoo.util.nds.non_dominated_sorting import NonDominatedSorting

import paretonet as pn
from paretonet.parts.dominance import crowded_order, crowding_distances, front_numbers
from paretonet.parts.indicators import running_hypervolume

seeded = settings(derandomize=True, deadline=None, max_examples=60, database=None)


def tied_points(objectives):
    return arrays(float, st.tuples(st.integers(1, 30), objectives), elements=st.integers(0, 4))


@seeded
@given(tied_points(st.integers(2, 5)))
def test_fronts_agree_with_pymoo_even_with_ties(F):
    np.testing.assert_array_equal(front_numbers(F), NonDominatedSorting().do(F, return_rank=True)[1])


@pytest.mark.parametrize("objectives", [2, 3])
def test_crowding_agrees_with_pymoo_in_every_front(objectives):
    F = np.random.default_rng(1).random((80, objectives))
    front = front_numbers(F)
    distance = crowding_distances(F, front)
    for number in np.flatnonzero(np.bincount(front) > 2):
        rows = front == number
        np.testing.assert_allclose(distance[rows] / objectives, calc_crowding_distance(F[rows]))
    order = crowded_order(F)
    keys = list(zip(front[order], -distance[order], strict=True))
    assert keys == sorted(keys)


def test_hypervolume_by_hand():
    assert pn.hypervolume([[1, 3], [2, 2], [3, 1], [3, 3], [5, 0]], [4, 4]) == 6
    assert pn.hypervolume([], [1, 1]) == 0


def test_running_hypervolume_is_that_of_each_prefix():
    F, reference = np.random.default_rng(2).random((60, 3)), np.full(3, 0.8)
    counts = np.array([1, 5, 5, 31, 60])
    expected = [moocore.hypervolume(F[:n], ref=reference) for n in counts]
    np.testing.assert_allclose(running_hypervolume(F, counts, reference), expected)


def test_equation_18_divides_by_the_network_method():
    np.testing.assert_allclose(pn.s_star([0.8, 0.5, 0], [0.6, 0.75, 1]), [0.25, -0.5, np.nan])


def test_rni_by_hand():
    a, b = [[0, 4], [1, 2], [3, 1.5]], [[0.5, 3], [2, 2.5], [2, 1], [4, 0]]
    assert pn.rni(a, b) == 2 / 5
    assert pn.rni(a + a + a, b) == 2 / 5
    assert pn.rni([[0, 0]], b) == 1


@seeded
@given(tied_points(st.just(2)), tied_points(st.just(2)))
def test_rni_shares_sum_to_one_and_inputs_stay_unchanged(a, b):
    before = a.copy()
    assert pn.rni(a, b) + pn.rni(b, a) == pytest.approx(1)
    assert pn.rni(a, a) == 0.5
    np.testing.assert_array_equal(a, before)


def test_rows_that_are_not_finite_are_refused():
    with pytest.raises(ValueError, match="row 1 of F "):
        pn.hypervolume([[0, 0], [np.nan, 1]], [1, 1])
    with pytest.raises(ValueError, match="row 0 of F_b"):
        pn.rni([[0, 0]], [[np.inf, 1]])
