import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage

import paretonet as pn
from paretonet.parts.clustering import clustered_order, in_limits, niche_counts
from paretonet.parts.dominance import front_numbers


def on_a_line(*f1):
    return np.array([[x, 1 - x] for x in f1])


def fitness_of(ga, F):
    return ga.fitness(F, ga.order(F))


def test_clustering_by_hand():
    # Merges: 0.50 with 0.53, then 0.58 into them, then 0 with 0.2, then 1 with the middle three.
    # A pair keeps its first member, a larger cluster its more central one, and an end always stays.
    F = np.vstack([[0.6, 0.6], on_a_line(0.5, 0.53, 0.58, 0.2, 0, 1)])
    assert pn.RPSGAe().order(F).tolist() == [5, 6, 1, 4, 3, 2, 0]


def test_members_within_the_limits_are_indifferent():
    F = on_a_line(0, 1, 0.3, 0.32, 0.7, 0.74)
    assert pn.RPSGAe(indifference=0.01).order(F)[-2:].tolist() == [5, 3]  # the closer pair merges first
    assert pn.RPSGAe(indifference=0.05).order(F)[-2:].tolist() == [3, 5]  # neither pair is closer


@pytest.mark.parametrize("objectives", [2, 4])
def test_every_reduction_keeps_one_member_of_each_of_scipys_clusters(objectives):
    F = np.random.default_rng(0).dirichlet(np.ones(objectives), 40)
    Z = in_limits(F, 1e-9)
    order, tree = clustered_order(Z), linkage(Z, "complete", "chebyshev")
    for size in range(2, 40):
        assert len(set(fcluster(tree, size, "maxclust")[order[:size]])) == size


def test_dominance_comes_before_clustering_in_any_units():
    F = np.random.default_rng(0).random((100, 2))
    order = pn.RPSGAe().order(F)
    assert (np.diff(front_numbers(F)[order]) >= 0).all()
    np.testing.assert_array_equal(pn.RPSGAe().order(F * [1024, 1 / 8]), order)


def test_sharing_by_hand():
    np.testing.assert_allclose(
        niche_counts(in_limits(on_a_line(0, 0.0025, 0.5, 1), 0.01)), [1.75, 1.75, 1, 1]
    )


def test_ranks_and_ranking_functions_by_hand():
    F = np.repeat(np.arange(6.0)[::-1, None], 2, axis=1)
    fitness = fitness_of(pn.RPSGAe(population=6, ranks=3, ranking="linear", pressure=1.5), F)
    np.testing.assert_allclose(fitness, [0.5, 0.5, 1, 1, 1.5, 1.5])
    fitness = fitness_of(pn.RPSGAe(population=6, ranks=3, pressure=3), F)
    np.testing.assert_allclose(fitness, np.exp([-2, -2, -1, -1, 0, 0]))


def test_the_papers_population_has_thirty_ranks():
    fitness = fitness_of(pn.RPSGAe(indifference=1e-6), np.random.default_rng(0).random((100, 2)))
    assert len(set(fitness)) == 30


@pytest.mark.parametrize(("keep", "generations", "size"), [(True, 28, 196), (True, 30, 200), (False, 30, 14)])
def test_the_external_population_fills_by_seven_a_generation(keep, generations, size):
    result = pn.optimize(pn.benchmark("zdt1"), pn.RPSGAe(generations=generations, keep_external=keep), seed=0)
    assert len(result.run.archive[0]) == size


def test_a_full_external_population_breeds_again():
    # Without crossover and mutation, a lost member can only return from the external population.
    ga = pn.RPSGAe(population=30, generations=60, crossover=0, mutation=0, pressure=1, ranking="linear")
    result = pn.optimize(pn.benchmark("zdt1"), ga, seed=0)
    members = [set(result.population(generation)["x1"]) for generation in range(1, 61)]
    returns = [g + 1 for g in range(1, 60) if members[g] - members[g - 1]]
    assert returns and min(returns) > 30  # two go out a generation, and sixty fill it
