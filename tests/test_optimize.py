from dataclasses import replace

import numpy as np
import pytest

import paretonet as pn

GA = pn.RPSGAe(population=11, generations=40)
METHODS = [
    GA,
    replace(GA, coding="gray"),
    pn.MethodA1(p=2, q=2, ga=GA),
    pn.MethodA2(p_max=2, q_max=4, e0=0.3, ga=GA),
    pn.MethodB(ga=GA),
    pn.MethodA1(p=2, q=5, ga=GA, predictions="kept"),
    pn.NSGA2(population=5, generations=20),
    pn.Relocation(applications=20),
]
every_method = pytest.mark.parametrize("method", METHODS, ids=lambda method: type(method).__name__)
ZDT4 = pn.benchmark("zdt4")


@every_method
@pytest.mark.parametrize("budget", [1, 7, 20, 23, 50, 601])
def test_the_budget_is_met_exactly(method, budget):
    calls = []
    counted = replace(ZDT4, function=lambda X: (calls.append(len(X)), ZDT4.function(X))[1])
    result = pn.optimize(counted, method, seed=0, budget=budget)
    assert sum(calls) == len(result.history) == result.generations["evaluations"].iloc[-1] == budget


@every_method
def test_a_larger_budget_extends_the_same_run_and_another_seed_does_not(method):
    short, long, other = (
        pn.optimize(ZDT4, method, seed=s, budget=n) for s, n in ((1, 95), (1, 200), (2, 95))
    )
    assert short.history.equals(long.history[:95])
    assert not short.history.equals(other.history)


@every_method
@pytest.mark.parametrize("budget", [None, 123])
def test_every_table_holds_exact_values_only(method, budget):
    result = pn.optimize(ZDT4, method, seed=0, budget=budget)
    for table in (result.history, result.front, result.archive):
        np.testing.assert_allclose(table[["f1", "f2"]], ZDT4.evaluate(table[ZDT4.variables]))
    F = result.history[["f1", "f2"]].to_numpy()
    dominated = ((F[:, None] >= F).all(axis=2) & (F[:, None] > F).any(axis=2)).any(axis=1)
    assert result.front.index.tolist() == np.flatnonzero(~dominated).tolist()


@every_method
def test_maximising_mirrors_minimising(method):
    mirrored = replace(
        ZDT4,
        function=lambda X: ZDT4.function(X) * [1, -1],
        objectives={"f1": "min", "f2": "max"},
        extent=np.sort(ZDT4.extent * [1, -1], axis=0),
    )
    plain, turned = (pn.optimize(problem, method, seed=0, budget=150) for problem in (ZDT4, mirrored))
    assert turned.front["f2"].equals(-plain.front["f2"])


@pytest.mark.parametrize("method", METHODS[:-1], ids=lambda method: type(method).__name__)
def test_five_objectives(method):
    objectives = dict.fromkeys("abcde", "min")
    box = pn.Benchmark("box", np.square, np.zeros(5), np.ones(5), objectives, np.ones(5))
    S = pn.optimize(box, method, seed=0, budget=400).generations["s_metric"]
    assert S.iloc[-1] > S.iloc[0]


def test_compared_methods_start_from_the_same_population():
    starts = [pn.optimize(ZDT4, method, seed=5).population(1) for method in (GA, *METHODS[2:5])]
    assert all(start.equals(starts[0]) for start in starts)


def test_the_s_metric_is_of_all_exact_evaluations_so_far():
    result = pn.optimize(pn.benchmark("zdt1", variables=3), METHODS[2], seed=0)
    for row in result.generations.itertuples():
        F = result.history[["f1", "f2"]][: row.evaluations]
        assert row.s_metric == pytest.approx(pn.hypervolume(F, [1.1, 1.1]))


@pytest.mark.parametrize(
    ("make", "named"),
    [
        (lambda: pn.RPSGAe(popluation=5), "popluation"),
        (lambda: pn.RPSGAe(ranking="linear"), "pressure"),
        (lambda: pn.RPSGAe(population=1), "population"),
        (lambda: pn.NSGA2(coding="grey"), "did you mean 'gray'"),
        (lambda: pn.MethodA1(p=1.5), "p must"),
        (lambda: pn.MethodA2(e0=3), "e0"),
        (lambda: pn.MethodB(delta=float("nan")), "delta"),
        (lambda: pn.MethodB(network=pn.Network(hidden=0)), "hidden"),
        (lambda: pn.optimize(ZDT4, GA, budget=0), "budget"),
        (lambda: pn.optimize(ZDT4, GA, seed=-1), "seed"),
    ],
)
def test_mistakes_are_named(make, named):
    with pytest.raises((TypeError, ValueError), match=named):
        make()
