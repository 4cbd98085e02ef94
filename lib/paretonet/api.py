"""`optimize`: the entry point for benchmarks and for a user's own problem."""

import os
from concurrent.futures import Executor
from typing import TYPE_CHECKING, Any

import pandas as pd

from paretonet.driver.benchmark_run import run_benchmark
from paretonet.driver.method_check import check_method
from paretonet.driver.result import Result
from paretonet.methods.search import Method
from paretonet.parts.checks import check_whole
from paretonet.parts.problem import Benchmark

if TYPE_CHECKING:
    from paretonet.own.problem import Problem


def optimize(
    problem: "Benchmark | Problem",
    method: Method | None = None,
    *,
    seed: int | None = None,
    budget: int | None = None,
    log: str | os.PathLike[str] | None = None,
    earlier: pd.DataFrame | str | os.PathLike[str] | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
    progress: bool = True,
) -> Result:
    """Run a method, by default `Guided`, on a problem.

    `budget=N` makes exactly N exact evaluations, whatever the method's count of generations.
    The other settings are for a `Problem`:

    log: a CSV file that takes each result as it arrives. The same call goes on from it.
    earlier: past runs to learn from, as a DataFrame, a CSV file or an xlsx file.
    workers: how many simulations run at once, each in a process of its own.
    executor: a `concurrent.futures` executor to run them on instead.
    timeout: the seconds after which a simulation, and every process that it started, is ended.
    progress: whether to show a progress bar.
    """
    if budget is not None:
        check_whole("budget", budget)
    if seed is not None:
        check_whole("seed", seed, 0)
    if method is None:
        if budget is None:
            raise TypeError("say how many evaluations may be made, as in budget=300")
        from paretonet.own.default import Guided

        method = Guided()
    check_method(method)
    settings: dict[str, Any] = {
        "log": log,
        "earlier": earlier,
        "workers": workers,
        "executor": executor,
        "timeout": timeout,
    }
    if isinstance(problem, Benchmark):
        if given := [name for name, value in settings.items() if value is not None]:
            raise TypeError(f"{given[0]}= is for a pn.Problem; a benchmark is evaluated here and at once")
        return run_benchmark(problem, method, seed, budget)
    from paretonet.own.simulate import run_problem

    return run_problem(problem, method, seed, budget, progress, **settings)
