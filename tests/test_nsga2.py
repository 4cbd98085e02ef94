import numpy as np
import pytest
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.operators.crossover.sbx import cross_sbx
from pymoo.operators.mutation.pm import mut_pm
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from scipy.stats import ks_2samp

import paretonet as pn
from paretonet.parts.variation import BITS, breed, representable


def test_fronts_are_as_good_as_pymoos_along_the_way():
    for generations, tolerance in ((30, 0.2), (120, 0.01)):
        ours, theirs = [], []
        for seed in range(5):
            result = pn.optimize(pn.benchmark("zdt1", variables=10), pn.NSGA2(40, generations), seed=seed)
            ours.append(pn.hypervolume(result.archive[["f1", "f2"]], [1.1, 1.1]))
            peer = minimize(get_problem("zdt1", n_var=10), NSGA2(40), ("n_gen", generations), seed=seed)
            theirs.append(pn.hypervolume(peer.F, [1.1, 1.1]))
        assert np.mean(ours) == pytest.approx(np.mean(theirs), abs=tolerance)


def test_crossover_draws_children_as_pymoo_does():
    pairs, rng = 20_000, np.random.default_rng(0)
    ours = breed(np.tile([[0.02], [0.4]], (pairs, 1)), "real", 1, 0, rng)
    parents, each = np.stack([np.full((pairs, 1), x) for x in (0.02, 0.4)]), np.ones((pairs, 1))
    theirs = cross_sbx(parents, np.zeros(1), np.ones(1), 15 * each, each / 2, each / 2, random_state=rng)
    assert ks_2samp(ours[::2, 0], theirs[0, :, 0]).statistic < 0.02
    assert ks_2samp(ours[1::2, 0], theirs[1, :, 0]).statistic < 0.02


def test_mutation_draws_children_as_pymoo_does():
    X, each, rng = np.full((20_000, 1), 0.05), np.ones(20_000), np.random.default_rng(0)
    theirs = mut_pm(X, np.zeros(1), np.ones(1), 20 * each, 0.3 * each, at_least_once=False, random_state=rng)
    assert ks_2samp(breed(X, "real", 0, 0.3, rng)[:, 0], theirs[:, 0]).statistic < 0.02


def bits(X):
    levels = np.rint(X * (2**BITS - 1)).astype(int)
    return ((levels ^ levels >> 1)[:, :, None] >> np.arange(BITS)[::-1] & 1).reshape(len(X), -1)


def test_two_point_crossover_swaps_one_stretch_of_gray_code():
    ones = 0b1010_1010_1010_1010_1010 / (2**BITS - 1)  # its Gray code is all ones
    children = bits(breed(np.tile([[0, 0], [ones, ones]], (300, 1)), "gray", 1, 0, np.random.default_rng(0)))
    assert (children[::2] + children[1::2] == 1).all()
    assert (np.abs(np.diff(children)).sum(axis=1) == 2).all()
    assert np.diff(children).any(axis=0).all()  # every cut occurs


def test_bit_mutation_flips_one_bit_a_string_on_average():
    rng = np.random.default_rng(0)
    X = representable(rng.random((20_000, 2)), "gray")
    flips = bits(breed(X, "gray", 0, 1 / 2, rng)) != bits(X)
    np.testing.assert_allclose(flips.mean(axis=0), 1 / 40, atol=0.005)


def test_the_archive_has_its_own_size():
    result = pn.optimize(pn.benchmark("zdt1"), pn.NSGA2(6, 5, archive=10), seed=0)
    assert [len(result.population(g)) for g in (1, 2, 5)] == [6, 10, 10]
    assert len(result.history) == 30
