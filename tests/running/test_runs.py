import ast
from dataclasses import dataclass, replace
from functools import partial

import numpy as np
import pandas as pd
import pytest
from sklearn.neighbors import KNeighborsRegressor
from tiny import edit, python

import paretonet as pn
from paretonet.replication import fingerprint, run_many, runs
from paretonet.replication.experiment import Experiment
from paretonet.replication.measures import by_generation, final_archive
from paretonet.replication.recipes import Recipe, rebuild

pytestmark = pytest.mark.usefixtures("project")
SMALL = pn.NSGA2(population=8, generations=4)


@pytest.fixture
def computed(monkeypatch):
    """The seeds that were really run in this process."""
    seeds, result = [], Experiment.result
    monkeypatch.setattr(Experiment, "result", lambda self, seed: seeds.append(seed) or result(self, seed))
    return seeds


def test_the_table_is_tidy_ordered_and_holds_what_optimize_gives():
    methods = {"b": SMALL, "a": replace(SMALL, population=6)}
    table = run_many(["zdt2", pn.benchmark("zdt1")], methods, [5, 3], final_archive, budget=21, jobs=1)
    assert list(table.columns) == ["problem", "method", "seed", "evaluations", "f1", "f2"]
    order = [[problem, label, seed] for problem in ("zdt2", "zdt1") for label in "ba" for seed in (5, 3)]
    assert table[["problem", "method", "seed"]].drop_duplicates().to_numpy().tolist() == order
    assert set(table["evaluations"]) == {21}
    alone = final_archive(pn.optimize(pn.benchmark("zdt1"), methods["a"], seed=3, budget=21))
    assert list(table.query("problem == 'zdt1' and method == 'a' and seed == 3")["f2"]) == list(alone["f2"])


def test_the_number_of_jobs_changes_no_bit():
    methods = {"plain": SMALL, "relocation": pn.Relocation()}
    one, two = (run_many(["zdt6"], methods, range(6), final_archive, jobs=n, fresh=True) for n in (1, 2))
    pd.testing.assert_frame_equal(one, two, check_exact=True)


def test_cached_runs_need_no_worker_whatever_their_label(monkeypatch):
    first = run_many(["zdt1"], {"a": SMALL}, range(3), by_generation, jobs=1)
    monkeypatch.delattr(runs, "on_cores")
    again = run_many(["zdt1"], {"renamed": SMALL}, range(3), by_generation)
    pd.testing.assert_frame_equal(again, first.assign(method="renamed"), check_exact=True)


@pytest.mark.parametrize(
    "change",
    [
        {"problems": ["zdt2"]},
        {"problems": [replace(pn.benchmark("zdt1"), reference=np.array([2.0, 9.0]))]},
        {"methods": {"a": replace(SMALL, crossover=0.5)}},
        {"measure": partial(by_generation, step=2)},
        {"budget": 20},
        {"fresh": True},
    ],
)
def test_any_other_setting_is_computed_anew(computed, change):
    call = {"problems": [pn.benchmark("zdt1")], "methods": {"a": SMALL}, "measure": by_generation}
    for settings in (call, call, call | change):
        run_many(**settings, seeds=[7], jobs=1)
    assert computed == [7, 7]


def test_an_interrupted_job_goes_on_where_it_stopped(computed, monkeypatch):
    result = Experiment.result

    def interrupt_the_fourth(self, seed):
        if len(computed) == 3:
            raise KeyboardInterrupt
        return result(self, seed)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Experiment, "result", interrupt_the_fourth)
        run_many(["zdt1"], {"a": SMALL}, range(5), by_generation, jobs=1)
    run_many(["zdt1"], {"a": SMALL}, range(5), by_generation, jobs=1)
    assert sorted(computed) == [0, 1, 2, 3, 4]


def test_code_from_outside_the_package_never_meets_a_stale_result():
    for value in (0.25, 0.75):

        @dataclass(frozen=True)
        class Mine:
            def search(self, run, value=value):
                for _ in run.generations(1):
                    yield from run.evaluate(np.full((1, run.variables), value))

        table = run_many(["zdt1"], {"mine": Mine()}, [0, 1], lambda result: result.history[["x1"]], jobs=2)
        assert set(table["x1"]) == {value}


@pytest.mark.parametrize(
    ("change", "message"),
    [
        ({"seeds": [1, 1]}, "none twice"),
        ({"seeds": [-1]}, "a seed must be at least 0"),
        ({"problems": ["zdt11"]}, "did you mean 'zdt1'"),
        ({"budget": 0}, "budget must be at least 1"),
        ({"measure": lambda result: {"a": [1], "b": [1, 2]}}, "columns of one length"),
    ],
)
def test_impossible_requests_are_refused(change, message):
    call = {"problems": ["zdt1"], "methods": {"a": SMALL}, "seeds": [0], "measure": by_generation}
    with pytest.raises(ValueError, match=message):
        run_many(**call | change, jobs=1)


def test_a_fingerprint_covers_only_what_computed_the_run():
    plain = Experiment("zdt1", pn.RPSGAe(), by_generation, None).source
    assert {"parts.clustering", "parts.zdt", "driver.loop", "replication.measures"} <= {
        module.removeprefix("paretonet.") for module in plain
    }
    assert not [module for module in plain for word in ("reloc", "extruder", "style") if word in module]
    assert "paretonet.parts.backpropagation" in Experiment("zdt1", pn.MethodA1(), by_generation, None).source
    assert "paretonet.extruder.model" in Experiment("extruder", pn.RPSGAe(), by_generation, None).source


def test_a_fingerprint_ignores_wording_and_is_the_same_in_every_python():
    plain = 'def f(x, n=0):\n    return f"{x:>{n}} Δ", x + 1'
    worded = '"""Top."""\ndef f(x,\n      n = 0):  # why\n  """What."""\n  return (f\'{x:>{n}} Δ\', x+1)'
    texts = plain, worded, plain.replace("+ 1", "+ 1.0"), plain.replace("n=0", "n=False")
    digests = [fingerprint.digest(fingerprint.meaning(ast.parse(text))) for text in texts]
    assert digests[0] == digests[1] == "cfb7200782c58fcd"
    assert len(set(digests)) == 3


def test_a_changed_algorithm_is_recomputed_and_a_changed_comment_is_not(project, package):
    script = """
import sys, paretonet as pn
from paretonet.replication import measures, run_many
from paretonet.replication.experiment import Experiment
result = Experiment.result
Experiment.result = lambda self, seed: print("computed") or result(self, seed)
run_many(["zdt1"], {"a": pn.NSGA2(population=8, generations=2)}, [0], measures.by_generation)
assert "seaborn" not in sys.modules
"""

    def output():
        return python(project, "-c", script, PYTHONPATH=str(package.parent)).stdout

    assert output() == "computed\n"
    edit(package / "methods/nsga2.py", "\nclass NSGA2:", "  # a remark\nclass NSGA2:")
    edit(package / "methods/relocation.py", "\nclass Relocation", "\nclass Renamed")
    assert output() == ""
    edit(package / "driver/loop.py", "default_rng(seed)", "default_rng(seed + 1)")
    assert output() == "computed\n"


def test_runs_are_not_cached_if_their_source_was_edited_meanwhile(computed, monkeypatch):
    with monkeypatch.context() as patch:
        patch.setitem(fingerprint._TEXTS, "paretonet.methods.nsga2", b"# as it was at the start")
        patch.setattr(fingerprint, "_read", fingerprint._read.__wrapped__)
        for _ in range(2):
            run_many(["zdt1"], {"a": SMALL}, [0], by_generation)
    assert computed == [0, 0]


@pytest.mark.parametrize(
    "value",
    [
        pn.MethodB(),
        pn.Relocation(),
        pn.benchmark("zdt4-moved", variables=3),
        pn.benchmark("extruder"),
        KNeighborsRegressor(3),
        partial(by_generation, step=5),
        {"a": (-1.5,), 2: [None, float("inf"), range(3), np.float64(2)]},
    ],
    ids=lambda value: type(value).__name__,
)
def test_a_recipe_rebuilds_its_value(value):
    recipe = Recipe()
    text = recipe.write(value)
    assert recipe.complete
    assert type(rebuild(text)) is type(value)
    assert Recipe().write(rebuild(text)) == text


@pytest.mark.parametrize("text", ["print(1)", "os.getcwd()", "numpy.zeros(1)", "unknown('__main__.f')"])
def test_a_recipe_builds_only_settings(text):
    with pytest.raises(ValueError, match="cannot be rebuilt"):
        rebuild(text)
