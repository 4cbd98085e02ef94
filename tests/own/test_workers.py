"""Parallel runs, hung runs and workers that die."""

import multiprocessing
import os
import signal
import subprocess
import sys
import threading
import time
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from contextlib import suppress

import pandas as pd
import psutil
import pytest
from press import NSGA2, VARIABLES, Counted, optimize, press, problem

import paretonet as pn

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="uses POSIX programs and signals")


def soon(condition):
    deadline = time.monotonic() + 90
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)


def gone(pid):
    with suppress(psutil.NoSuchProcess):
        return psutil.Process(pid).status() == psutil.STATUS_ZOMBIE
    return True


def troubled(folder, troubles):
    """A closure, as in a notebook, whose nth call leaves a process behind and then hangs or dies."""

    def simulate(point):
        for call in range(1, 100):
            with suppress(FileExistsError):
                (folder / f"call {call}").mkdir()
                break
        if call in troubles:
            subprocess.run(f"sleep 300 & echo $! > {call}.pid", shell=True, cwd=folder, check=True)
            time.sleep(300) if troubles[call] == "hang" else os._exit(1)
        return {"throughput": point["speed"], "energy": point["speed"], "stress": 0, "pid": os.getpid()}

    return problem(simulate)


def left_behind(folder):
    return [int(path.read_text()) for path in folder.glob("*.pid")]


def test_a_hung_run_and_a_dead_worker_each_cost_one_run(tmp_path):
    result = optimize(troubled(tmp_path, {3: "hang", 5: "die"}), NSGA2, budget=10, workers=2, timeout=3)
    history = result.history
    assert history["status"].value_counts().to_dict() == {"ok": 8, "timeout": 1, "failed": 1}
    assert history["reason"].str.contains("worker died").sum() == 1
    assert len(list(tmp_path.glob("call *"))) == 10
    assert len(left_behind(tmp_path)) == 2
    soon(lambda: all(map(gone, [*left_behind(tmp_path), *history["pid"].dropna().astype(int)])))


def test_workers_run_at_once_and_find_the_same_points(tmp_path):
    def meeting(point):
        (tmp_path / str(os.getpid())).touch()
        while len(list(tmp_path.iterdir())) < 2:
            time.sleep(0.01)
        return {"throughput": point["speed"], "energy": point["speed"] * point["thickness"], "stress": 0}

    parallel = optimize(problem(meeting), NSGA2, budget=20, workers=2, timeout=90).history
    serial = optimize(problem(meeting), NSGA2, budget=20).history
    pd.testing.assert_frame_equal(
        *(h.sort_values(list(VARIABLES), ignore_index=True) for h in (parallel, serial))
    )


def test_a_simulator_that_a_worker_cannot_load_costs_no_run(log):
    class Unloadable:
        __call__ = staticmethod(press)

        def __reduce__(self):
            return __import__, ("a_module_of_this_machine_only",)

    with pytest.raises(RuntimeError, match=r"could not load.*a_module_of_this"):
        optimize(problem(Unloadable()), NSGA2, budget=5, timeout=90, log=log)
    assert not log.exists()


def test_one_worker_without_a_timeout_is_the_callers_process(tmp_path):
    assert optimize(troubled(tmp_path, {}), NSGA2, budget=1, workers=1).history["pid"][0] == os.getpid()


def test_a_result_is_logged_while_a_slower_run_goes_on(log):
    first = threading.Lock()

    def uneven(point):
        if first.acquire(blocking=False):
            soon(lambda: log.exists() and log.read_text("utf-8").count("\n") == 6)
        return {"throughput": 1, "energy": 1, "stress": 1}

    with ThreadPoolExecutor(2) as pool:
        result = optimize(problem(uneven), NSGA2, budget=6, executor=pool, log=log)
        assert pool.submit(int).result() == 0  # it is still the user's
    assert (result.history["status"] == "ok").all()


def test_quick_failures_do_not_stop_a_search_whose_successes_are_slow(log):
    first = threading.Lock()

    def uneven(point):
        assert first.acquire(blocking=False)
        soon(lambda: log.exists() and log.read_text("utf-8").count("failed") >= 8)
        return {"throughput": 1, "energy": 1, "stress": 1}

    with ThreadPoolExecutor(2) as pool:
        assert optimize(problem(uneven), pn.NSGA2(12), budget=12, executor=pool, log=log).evaluations == 12


def test_the_default_method_fills_the_workers_and_resumes_with_fewer(log):
    simulator = Counted(press)
    with ThreadPoolExecutor(3) as pool:
        result = optimize(problem(simulator), budget=24, executor=pool, log=log)
    assert isinstance(result.method, pn.Guided)
    assert result.history.groupby("generation").size().median() >= 3
    assert optimize(problem(simulator), budget=28, log=log).evaluations == 28
    assert len(set(simulator.calls)) == len(simulator.calls) == 28


def test_a_process_pool_takes_a_closure_and_its_break_loses_one_run(tmp_path, log):
    dying = troubled(tmp_path, {3: "die"})
    with (
        ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool,
        pytest.raises(RuntimeError, match="not usable"),
    ):
        optimize(dying, NSGA2, budget=6, executor=pool, log=log)
    os.kill(left_behind(tmp_path)[0], signal.SIGKILL)
    assert optimize(dying, NSGA2, budget=5, log=log).history["status"].tolist() == [
        "ok",
        "ok",
        "failed",
        "ok",
        "ok",
    ]


def test_dask_with_and_without_a_timeout(tmp_path, log):
    distributed = pytest.importorskip("distributed")
    hanging = troubled(tmp_path, {6: "hang"})
    with distributed.Client(n_workers=1, threads_per_worker=2, dashboard_address=None) as client:
        optimize(hanging, NSGA2, budget=4, executor=client.get_executor(), log=log)
        result = optimize(hanging, NSGA2, budget=6, executor=client.get_executor(), log=log, timeout=3)
    assert result.history["status"].value_counts().to_dict() == {"ok": 5, "timeout": 1}
    soon(lambda: all(map(gone, left_behind(tmp_path))))


SCRIPT = """
import pathlib, signal, subprocess
import paretonet as pn

signal.signal(signal.SIGINT, signal.default_int_handler)

def simulate(point):
    if pathlib.Path("runs.csv").exists() and len(pathlib.Path("runs.csv").read_bytes().splitlines()) > 3:
        subprocess.run("echo $$ > $$; mv $$ $$.pid; exec sleep 300", shell=True, check=True)
    return {"a": point["x"], "b": -point["x"]}

problem = pn.Problem(simulate, variables={"x": (0, 1)}, objectives={"a": "min", "b": "min"})
print(pn.optimize(problem, pn.NSGA2(), budget=99, log="runs.csv", workers=2).evaluations)
"""


@pytest.mark.parametrize("how", ["Ctrl-C", "kill -9"])
def test_stopping_a_script_leaves_no_process_and_no_false_failure(how, tmp_path, log):
    (tmp_path / "script.py").write_text(SCRIPT)  # with no guard on __main__
    command = [sys.executable, "script.py"]
    with subprocess.Popen(command, cwd=tmp_path, stdout=subprocess.PIPE, start_new_session=True) as script:
        try:
            soon(lambda: len(left_behind(tmp_path)) == 2)
            family = [child.pid for child in psutil.Process(script.pid).children(recursive=True)]
            os.killpg(script.pid, signal.SIGINT) if how == "Ctrl-C" else script.kill()
            printed = script.communicate(timeout=90)[0]
        finally:
            script.kill()
    soon(lambda: all(map(gone, family)))
    table = pd.read_csv(log)
    assert set(table["status"]) == {"ok"}
    if how == "Ctrl-C":
        assert int(printed) == len(table)
