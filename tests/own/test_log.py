"""The log is whole after any crash, refuses what is not its own, and keeps text as text."""

import csv
import multiprocessing
import os
import shutil
import sys
import time
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from press import NSGA2, OBJECTIVES, VARIABLES, Counted, methods, optimize, press, problem

import paretonet as pn

needs_fork = pytest.mark.skipif(sys.platform != "linux", reason="forking saves starting Python each time")


@needs_fork
@pytest.mark.filterwarnings("ignore:.*fork")
def test_real_kills_at_random_moments(tmp_path, log):
    method, tally = methods()["B"], tmp_path / "calls"
    optimize(problem(), method, budget=120, log=tmp_path / "whole.csv")
    tally.touch()

    def tallied(point):
        with tally.open("a") as file:
            file.write("x")
        time.sleep(0.001)
        return press(point)

    def go():
        optimize(problem(tallied), method, budget=120, log=log)

    rng, kills = np.random.default_rng(0), 0
    while kills < 25:
        child, before = multiprocessing.get_context("fork").Process(target=go), tally.stat().st_size
        child.start()
        while child.is_alive() and tally.stat().st_size == before:
            time.sleep(0.0005)
        time.sleep(rng.uniform(0, 0.008))
        child.kill()
        child.join()
        kills += 1
    go()
    assert log.read_bytes() == (tmp_path / "whole.csv").read_bytes()
    assert 120 <= tally.stat().st_size <= 120 + kills  # a kill costs at most the run in progress


def test_a_log_cut_at_any_byte_is_completed(log):
    def noted(point):
        return press(point) | {"note": 'é, "so" 1'}

    optimize(problem(noted), NSGA2, budget=4, log=log)
    whole = log.read_bytes()
    for size in [0, *range(whole.rindex(b"\n", 0, -1), len(whole)), *range(whole.index(b"\n"), 600, 37)]:
        log.write_bytes(whole[:size])
        simulator = Counted(noted)
        assert optimize(problem(simulator), NSGA2, budget=4, log=log).evaluations == 4
        assert log.read_bytes().rstrip() == whole.rstrip()
        assert len(simulator.calls) <= 5 - whole[:size].count(b"\n")


def test_each_result_is_on_disk_before_the_next_run(log):
    seen = []

    def watching(point):
        seen.append(len(pd.read_csv(log)) if log.exists() else 0)
        return press(point) | ({"late": 1} if len(seen) > 5 else {})

    result = optimize(problem(watching), NSGA2, budget=12, log=log)
    assert seen == list(range(12))
    table = pd.read_csv(log).fillna({"reason": ""})
    pd.testing.assert_frame_equal(table[result.history.columns], result.history, check_dtype=False)


@pytest.mark.filterwarnings("ignore:No run")
def test_a_drawn_seed_is_kept_and_a_larger_budget_extends(tmp_path, log):
    steady = problem(lambda point: press(point | {"temperature": 190}))
    seed = optimize(steady, NSGA2, budget=13, seed=None, log=log).seed
    optimize(steady, NSGA2, budget=30, seed=None, log=log)
    optimize(steady, NSGA2, budget=30, seed=seed, log=tmp_path / "whole.csv")
    assert optimize(steady, NSGA2, budget=5, seed=None, log=log).evaluations == 30
    assert log.read_bytes() == (tmp_path / "whole.csv").read_bytes()


@pytest.mark.parametrize("change", ["method", "seed", "rows"])
def test_a_replay_that_strays_loses_and_repeats_nothing(change, log):
    before = optimize(problem(), NSGA2, budget=30, log=log).history
    if change == "rows":
        lines = log.read_text("utf-8").splitlines()
        log.write_text("\r\n".join(lines[:4] + lines[7:]), "utf-8")
        before = before.drop([3, 4, 5]).reset_index(drop=True)
    simulator, method = Counted(), methods()["B"] if change == "method" else NSGA2
    result = optimize(problem(simulator), method, budget=45, seed=2 if change == "seed" else 1, log=log)
    pd.testing.assert_frame_equal(result.history[: len(before)], before)
    assert len(simulator.calls) == 45 - len(before)
    assert not result.history.duplicated(list(VARIABLES)).any()
    assert len(result.run.earlier.X) == len(before)


def test_a_search_that_started_again_resumes_exactly_too(tmp_path, log):
    optimize(problem(), methods()["RPSGAe"], budget=20, log=log)
    whole = shutil.copy(log, tmp_path / "whole.csv")
    optimize(problem(), NSGA2, budget=50, log=whole)
    for budget in (23, 37, 50):
        optimize(problem(), NSGA2, budget=budget, log=log)
    assert log.read_bytes() == whole.read_bytes()


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"objectives": OBJECTIVES | {"energy": "max"}}, "objective 'energy' was min, is max"),
        ({"variables": VARIABLES | {"speed": (100, 4000)}}, r"'speed' was real .*3000.*4000"),
        ({"variables": VARIABLES | {"speed": pn.Integer(100, 3000)}}, "'speed' was real .*is integer"),
        ({"variables": VARIABLES | {"ribs": (1, 2)}}, "'ribs' was absent"),
        ({"constraints": {}}, "constraint 'stress' was .*is absent"),
    ],
)
def test_another_problems_log_is_refused_untouched(changes, message, log):
    optimize(problem(), NSGA2, budget=5, log=log)
    before, simulator = log.read_bytes(), Counted()
    with pytest.raises(ValueError, match=message):
        optimize(problem(simulator, **changes), NSGA2, budget=9, log=log)
    assert log.read_bytes() == before
    assert not simulator.calls


def test_a_sorted_log_is_still_checked_first_and_still_opens(log):
    optimize(problem(), NSGA2, budget=9, log=log)
    pd.read_csv(log)[::-1].to_csv(log, index=False)
    with pytest.raises(ValueError, match="'ribs' was absent"):
        optimize(problem(variables=VARIABLES | {"ribs": (1, 2)}), NSGA2, budget=12, log=log)
    simulator = Counted()
    assert optimize(problem(simulator), NSGA2, budget=12, log=log).evaluations == 12
    assert len(simulator.calls) == 3


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: "my,data\n1,2\n", "not a log"),
        (lambda text: text.replace(",1\n", ",2\n"), "format 2.*upgrade"),
        (lambda text: text.replace(",,1\n", "\n", 1), "line 3: its cells do not match"),
        (lambda text: text.replace(",ok,", ",fine,", 1), "line 2: status"),
    ],
)
def test_a_damaged_or_foreign_file_is_refused_untouched(damage, message, log):
    optimize(problem(), NSGA2, budget=5, log=log)
    log.write_text(damage(log.read_text("utf-8")), "utf-8")
    before = log.read_bytes()
    with pytest.raises(ValueError, match=message):
        optimize(problem(), NSGA2, budget=9, log=log)
    assert log.read_bytes() == before


def test_a_log_in_use_is_refused_but_can_be_watched(log):
    def intruding(point):
        with pytest.raises(RuntimeError, match="another process is writing"):
            optimize(problem(), NSGA2, budget=9, log=log)
        watched = pn.Campaign(problem(), log=log).result().evaluations
        return {"throughput": watched, "energy": 1, "stress": 1}

    assert optimize(problem(intruding), NSGA2, budget=3, log=log).history["throughput"].tolist() == [0, 1, 2]


def test_a_log_deleted_in_mid_run_is_written_again(log):
    def tidying(point):
        log.unlink(missing_ok=True)
        return press(point)

    optimize(problem(tidying), NSGA2, budget=6, log=log)
    assert len(pd.read_csv(log)) == 6


def test_a_full_disk_loses_nothing(log, monkeypatch):
    def full(descriptor):
        raise OSError("No space left on device")

    optimize(problem(), NSGA2, budget=4, log=log)
    with monkeypatch.context() as patch, pytest.raises(OSError, match="No space") as caught:
        patch.setattr(os, "fsync", full)
        optimize(problem(), NSGA2, budget=9, log=log)
    assert caught.value.result.evaluations == 5
    assert len(pd.read_csv(log)) == 4


def test_text_stays_text(log):
    texts = ["=1+1", "+A1", "-A1", "@SUM(A1)", "007", "1/2", "TRUE", "nan", "'quoted", "\t=1", "a\n=b", "é中"]
    script = iter(texts)
    odd = pn.Problem(
        lambda point: {"-cost": -1.5, "@mass": 2, "=note": next(script)},
        variables={"=x": (0, 1)},
        objectives={"-cost": "min", "@mass": "min"},
    )
    first = optimize(odd, NSGA2, budget=len(texts), log=log).history
    with log.open(encoding="utf-8-sig", newline="") as file:
        cells = list(csv.reader(file))
    assert {cell for row in cells for cell in row if cell.startswith(tuple("=+-@\t"))} == {"-1.5"}
    assert first["=note"].tolist() == [*texts[:-3], "=1", "a =b", "é中"]
    pd.testing.assert_frame_equal(optimize(odd, NSGA2, budget=len(texts), log=log).history, first)
    assert len(pn.Campaign(odd, earlier=log).result().history) == len(texts)


def test_a_log_in_format_1_opens_whole(log):
    """Never regenerate this file: it stands for the logs that users hold."""
    shutil.copy(Path(__file__).with_name("format-1.csv"), log)
    ribbed = problem(variables=VARIABLES | {"ribs": pn.Integer(2, 8)})
    result = pn.Campaign(ribbed, log=log).result()
    history = result.history
    assert history["status"].tolist() == ["ok", "ok", "failed", "timeout", "ok", "asked"]
    assert history["origin"].tolist() == ["earlier", "initial", "initial", "initial", "user", "initial"]
    assert history["feasible"].tolist() == [True, True, False, False, False, False]
    assert history.loc[1, ["speed", "ribs", "energy", "mesh"]].tolist() == [900.25, 3, 12.5, "=fine, é"]
    assert (result.seed, result.evaluations, list(result.front.index)) == (7, 5, [0, 1])
    resumed = optimize(ribbed, NSGA2, budget=8, seed=None, log=log).history
    pd.testing.assert_frame_equal(resumed[:5], history[:5])
    assert (len(resumed), resumed["status"][5]) == (9, "ok")
