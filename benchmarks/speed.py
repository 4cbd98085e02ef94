"""Times paretonet beside its peers, on one core, with compiled code warm: `make benchmark`."""

import os

os.environ.update(OMP_NUM_THREADS="1", OPENBLAS_NUM_THREADS="1")

import cProfile
import pstats
import subprocess
import sys
import tempfile
import time
import tracemalloc
import warnings
from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from pathlib import Path

import numpy as np
import pygmo
from pymoo.algorithms.moo.nsga2 import NSGA2
from pymoo.optimize import minimize
from pymoo.problems import get_problem
from sklearn.neural_network import MLPRegressor
from tabulate import tabulate

import paretonet as pn
from paretonet.replication import run_many
from paretonet.replication.measures import by_evaluations

ZDT = ["zdt1", "zdt2", "zdt3", "zdt4", "zdt6"]
Rows = Iterator[dict[str, object]]


def seconds(work: Callable[[], object], repeats: int = 5) -> float:
    """The least processor time of several calls."""
    times = []
    for _ in range(repeats):
        start = time.process_time()
        work()
        times.append(time.process_time() - start)
    return min(times)


def ours(problem: pn.Benchmark, method: object, seed: int = 0) -> np.ndarray:
    return pn.optimize(problem, method, seed=seed).archive[list(problem.objectives)].to_numpy()


def with_pygmo(problem: object, population: int, generations: int, seed: int = 0) -> np.ndarray:
    start = pygmo.population(problem, population, seed=seed)
    rate = 1 / start.problem.get_nx()
    algorithm = pygmo.nsga2(generations - 1, cr=0.9, eta_c=15, m=rate, eta_m=20, seed=seed)
    return pygmo.algorithm(algorithm).evolve(start).get_f()


def with_pymoo(problem: object, population: int, generations: int, seed: int = 0) -> np.ndarray:
    return minimize(problem, NSGA2(population), ("n_gen", generations), seed=seed).F


def genetic_algorithms() -> Rows:
    """Population 100, 300 generations. S is the final population's, as the mean of 5 seeds."""
    for name in ZDT:
        problem = pn.benchmark(name)
        runs = {
            "NSGA-II": partial(ours, problem, pn.NSGA2()),
            "pygmo": partial(with_pygmo, pygmo.zdt(int(name[3]), len(problem.lower)), 100, 300),
            "pymoo": partial(with_pymoo, get_problem(name), 100, 300),
        }
        S = {
            key: np.mean([pn.hypervolume(run(seed), [1.1, 1.1]) for seed in range(5)])
            for key, run in runs.items()
        }
        took = {key: seconds(run, 1 if key == "pymoo" else 5) for key, run in runs.items()}
        rpsgae = seconds(partial(ours, problem, pn.RPSGAe()))
        yield {
            "Problem": name,
            "NSGA-II (ms)": 1000 * took["NSGA-II"],
            "× pygmo": took["pygmo"] / took["NSGA-II"],
            "× pymoo": took["pymoo"] / took["NSGA-II"],
            "S: ours / pygmo / pymoo": " / ".join(f"{value:.4f}" for value in S.values()),
            "RPSGAe (ms)": 1000 * rpsgae,
            "RPSGAe, × pygmo": took["pygmo"] / rpsgae,
        }


def small_runs() -> Rows:
    """Paper 2's size: population 6, 61 generations, two variables."""
    took = seconds(partial(ours, pn.benchmark("zdt6-kobayashi"), replace(pn.Relocation().ga, generations=61)))
    peer = seconds(partial(with_pymoo, get_problem("zdt6", n_var=2), 6, 61))
    yield {"NSGA-II (ms)": 1000 * took, "× pymoo": peer / took}


def dtlz2(objectives: int, X: np.ndarray) -> np.ndarray:
    angles, ones = X[:, : objectives - 1] * np.pi / 2, np.ones((len(X), 1))
    radius = 1 + ((X[:, objectives - 1 :] - 0.5) ** 2).sum(axis=1, keepdims=True)
    return radius * np.hstack([ones, np.cos(angles).cumprod(axis=1)]) * np.hstack([np.sin(angles), ones])


def other_sizes() -> Rows:
    """ZDT1, or DTLZ2 for more than two objectives. pygmo's population is rounded up to a multiple of 4."""
    sizes = [(6, 30, 2, 300), (1000, 30, 2, 30), (100, 2, 2, 300), (100, 300, 2, 300)]
    for population, variables, objectives, generations in [
        *sizes,
        (100, 12, 3, 300),
        (100, 14, 5, 300),
        (100, 30, 2, 3000),
    ]:
        problem, peer = pn.benchmark("zdt1", variables=variables), pygmo.zdt(1, variables)
        if objectives > 2:
            names = {f"f{k + 1}": "min" for k in range(objectives)}
            function, peer = partial(dtlz2, objectives), pygmo.dtlz(2, variables, objectives)
            problem = pn.Benchmark(
                "dtlz2", function, problem.lower, problem.upper, names, np.ones(objectives)
            )
        took = seconds(partial(with_pygmo, peer, population + -population % 4, generations), 2)
        row = {
            "Population": population,
            "Variables": variables,
            "Objectives": objectives,
            "Generations": generations,
        }
        for name, kind in {"NSGA-II": pn.NSGA2, "RPSGAe": pn.RPSGAe}.items():
            run = partial(ours, problem, kind(population, generations))
            row[f"{name}, × pygmo"] = took / seconds(run, 3)
        tracemalloc.start()
        run()
        row["RPSGAe's peak (MB)"] = tracemalloc.get_traced_memory()[1] / 1e6
        tracemalloc.stop()
        yield row


def training() -> Rows:
    """`Network.fit` against scikit-learn's per-sample SGD, per epoch."""
    rng = np.random.default_rng(0)
    shapes = [
        (750, 30, 10, 2),
        (750, 30, 30, 2),
        (750, 10, 20, 2),
        (100, 2, 10, 30),
        (100, 2, 10, 10),
        (10, 2, 10, 2),
    ]
    for rows, inputs, hidden, outputs in shapes:
        X, Y = rng.random((rows, inputs)), rng.random((rows, outputs))
        epochs, peer_epochs = 150_000 // rows, 3000 // rows
        peer = MLPRegressor(hidden_layer_sizes=(hidden,), activation="logistic", solver="sgd", batch_size=1)
        peer.set_params(max_iter=peer_epochs, n_iter_no_change=peer_epochs, nesterovs_momentum=False)
        with warnings.catch_warnings(action="ignore"):
            theirs = seconds(partial(peer.fit, X, Y), 2) / peer_epochs
        took = seconds(partial(pn.Network(hidden, epochs=epochs).fit, X, Y)) / epochs
        yield {
            "Rows": rows,
            "Shape": f"{inputs}-{hidden}-{outputs}",
            "Epoch (µs)": 1e6 * took,
            "× scikit-learn": theirs / took,
        }


def network_methods() -> Rows:
    """The share of a run that is the training kernel, or the plain algorithm for as many generations."""
    every_generation = pn.Relocation(applications=pn.Relocation().ga.generations)
    methods = {"A1": pn.MethodA1(), "A2": pn.MethodA2(), "B": pn.MethodB(), "Relocation": pn.Relocation()}
    for name, method in (methods | {"Relocation, every generation": every_generation}).items():
        problem = pn.benchmark("zdt6-kobayashi" if isinstance(method, pn.Relocation) else "zdt1")
        whole, plain = (seconds(partial(pn.optimize, problem, m, seed=0)) for m in (method, method.ga))
        kernel = []
        for _ in range(3):
            with cProfile.Profile(time.process_time) as profile:
                pn.optimize(problem, method, seed=0)
            kernel.append(
                sum(row[3] for key, row in pstats.Stats(profile).stats.items() if key[2] == "_epochs")
            )
        yield {
            "Method": name,
            "Run (ms)": 1000 * whole,
            "Kernel and plain algorithm (%)": 100 * (min(kernel) + plain) / whole,
        }


def elapsed(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return time.perf_counter() - start


def many_seeds() -> Rows:
    """40 runs of A1 on ZDT1 through `run_many`, with workers started."""
    batch = partial(run_many, ["zdt1"], {"A1": pn.MethodA1()}, measure=by_evaluations, fresh=True)
    batch(range(8), jobs=2)
    two, one = (elapsed(partial(batch, range(40), jobs=jobs)) for jobs in (2, 1))
    yield {"One core (s)": one, "Two cores (s)": two, "Ratio": one / two}


def starting() -> Rows:
    """Wall time of a new process."""
    command, python = str(Path(sys.executable).with_name("paretonet")), [sys.executable, "-c"]
    call = "import paretonet as pn; pn.optimize(pn.benchmark('zdt1'), pn.{}(), budget=2000)"
    with tempfile.TemporaryDirectory() as folder:
        notebook = [command, "reproduce", "12_method_a1", "--profile", "quick", "--out", folder]
        subprocess.run(notebook, check=True, capture_output=True)
        commands = {
            "`import paretonet`": ([*python, "import paretonet"], {}),
            "`paretonet --help`": ([command, "--help"], {}),
            "First NSGA-II run": ([*python, call.format("NSGA2")], {}),
            "First A1 run": ([*python, call.format("MethodA1")], {}),
            "The same, once an install, compiling": (
                [*python, call.format("MethodA1")],
                {"NUMBA_CACHE_DIR": folder},
            ),
            "A small notebook whose runs are cached": (notebook, {}),
        }
        for name, (words, more) in commands.items():
            run = partial(subprocess.run, words, check=True, capture_output=True, env=os.environ | more)
            yield {"Work": name, "Seconds": elapsed(run)}


if __name__ == "__main__":
    parts = [genetic_algorithms, small_runs, other_sizes, training, network_methods, many_seeds, starting]
    for part in parts:
        if part.__name__ in sys.argv[1:] or not sys.argv[1:]:
            rows = [
                {k: float(f"{v:.3g}") if isinstance(v, float) else v for k, v in row.items()}
                for row in part()
            ]
            print(f"\n{part.__doc__}\n\n{tabulate(rows, 'keys', 'pipe')}", flush=True)
