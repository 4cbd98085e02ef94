import numpy as np
import pytest
from sklearn.linear_model import LinearRegression

import paretonet as pn
from paretonet.methods.method_b import displaced_targets
from paretonet.parts.network import learn
from paretonet.replication.controls import Uninformed

ZDT1 = pn.benchmark("zdt1", variables=6)


def small(generations):
    return pn.RPSGAe(population=20, generations=generations)


def schedule(result):
    return "".join("E" if exact else "p" for exact in result.generations["exact"])


def test_a1_alternates_and_ends_on_p_exact_generations():
    result = pn.optimize(ZDT1, pn.MethodA1(p=2, q=3, ga=small(14)), seed=0)
    assert schedule(result) == "EEpppEEpppEEEE"
    assert len(result.history) == 8 * 20


def test_a1_trains_on_the_better_half_of_the_last_p_generations():
    sizes = []

    class Spy(LinearRegression):
        def fit(self, X, y):
            sizes.append(len(X))
            np.testing.assert_allclose([X.mean(axis=0), X.std(axis=0)], [[0] * 6, [1] * 6], atol=1e-9)
            return super().fit(X, y)

    for memory in ("recent", "all"):
        pn.optimize(ZDT1, pn.MethodA1(p=3, q=1, ga=small(11), network=Spy(), memory=memory), seed=0)
    assert sizes == [30, 30, 30, 60]


def test_a1_without_predicted_generations_is_rpsgae():
    plain, a1 = (pn.optimize(ZDT1, m, seed=3) for m in (small(40), pn.MethodA1(q=0, ga=small(40))))
    assert a1.history.equals(plain.history)


def test_a1_gains_from_its_network_and_not_from_noise():
    def mean_s_metric(method):
        runs = [pn.optimize(pn.benchmark("zdt1"), method, seed=seed, budget=2000) for seed in range(4)]
        return np.mean([run.generations["s_metric"].iloc[-1] for run in runs])

    assert mean_s_metric(pn.MethodA1()) > 0.1 + mean_s_metric(pn.RPSGAe())
    assert mean_s_metric(pn.MethodA1(network=Uninformed())) < mean_s_metric(pn.RPSGAe())


def test_a2_counts_its_checks_and_obeys_its_limits():
    result = pn.optimize(ZDT1, pn.MethodA2(e0=1, p_max=2, q_max=3, adapt_p=False, ga=small(10)), seed=0)
    assert schedule(result) == "EEpppEEppp"
    assert result.history["origin"].value_counts().to_dict() == {"offspring": 60, "initial": 20, "check": 12}


def test_a2_keeps_p_short_while_the_network_passes_and_doubles_it_while_it_fails():
    result = pn.optimize(ZDT1, pn.MethodA2(e0=1, p_max=4, q_max=2, adapt_p=True, ga=small(15)), seed=0)
    assert schedule(result) == "EppEppEppEppEpp"
    result = pn.optimize(ZDT1, pn.MethodA2(e0=0, p_max=4, adapt_p=True, ga=small(16)), seed=0)
    assert result.generations.dropna()["generation"].tolist() == [2, 4, 8, 12, 16]


def test_a2_predicts_exactly_while_equation_8_holds():
    table = pn.optimize(ZDT1, pn.MethodA2(e0=0.05, p_max=5, ga=small(200)), seed=0).generations.dropna()
    assert set(table["exact"]) == {True, False}
    assert (table["exact"] == (table["network_error"] >= 0.05)).all()


def test_a2_that_allows_no_error_is_rpsgae():
    plain, a2 = (pn.optimize(ZDT1, m, seed=3) for m in (small(40), pn.MethodA2(e0=0, p_max=5, ga=small(40))))
    assert a2.history.drop(columns="origin").equals(plain.history.drop(columns="origin"))


def test_equations_9_and_10_by_hand():
    targets = displaced_targets(np.array([[8.0, 0], [0, 10]]), np.array([[4.0, 4]]), np.array([-1.0, -2]))
    a, b, c = [[7, -2], [-1, 8]], [[8, -2], [-1, 10]], [[9, -2], [-1, 12]]
    assert targets.tolist() == [*a, *b, *c, [3, 2]]


def test_equation_9_with_three_criteria():
    targets = displaced_targets(np.zeros((3, 3)), np.empty((0, 3)), np.array([-1.0, -2, -3]))
    assert targets[1::3].tolist() == [[-1, -2, -3], [-1, 0, -3], [-1, 2, -3]]


def test_b_aims_beyond_the_last_front_and_its_proposals_are_counted():
    result = pn.optimize(
        pn.benchmark("zdt1"), pn.MethodB(delta=0.3, scaling="known", ga=pn.RPSGAe(generations=3)), seed=0
    )
    parents, targets = result.population(2), result.targets(3)
    extreme = parents[["f1", "f2"]].sort_values(["f1", "f2"]).iloc[0]
    a_b_c = extreme.to_numpy() + np.array(
        [[-0.3, -3], [-0.3, 0], [-0.3, 3]]
    )  # c leads outward along the front
    np.testing.assert_allclose(targets.iloc[1:6:2, :2], a_b_c)
    proposed = result.history.query("generation == 3 and origin == 'network'")
    np.testing.assert_array_equal(proposed[["f1", "f2"]], targets[["landed_f1", "landed_f2"]])
    assert len(result.history) == 300


@pytest.mark.parametrize("budget", range(120, 200, 2))
def test_the_archive_holds_exact_values_wherever_the_budget_ends(budget):
    method = pn.MethodA2(e0=0.06, p_max=3, q_max=5, adapt_p=False, predictions="kept", ga=small(300))
    problem = pn.benchmark("zdt1")
    archive = pn.optimize(problem, method, seed=1, budget=budget).archive
    np.testing.assert_allclose(archive[["f1", "f2"]], problem.evaluate(archive[problem.variables].to_numpy()))


def test_carried_weights_go_on_learning_from_where_they_were():
    rng, network = np.random.default_rng(0), pn.Network(epochs=5)
    X = rng.random((40, 3))
    Y, maps = X[:, :1] * X[:, 1:2], [None]
    for _ in range(60):
        maps.append(learn(network, X, Y, rng, maps[-1]))
    first, last = (np.mean((each(X) - Y) ** 2) for each in (maps[1], maps[-1]))
    assert last < first / 5
