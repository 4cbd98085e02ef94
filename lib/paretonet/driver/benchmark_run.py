"""One run of a method on a benchmark."""

import numpy as np

from paretonet.driver.ledger import Ledger
from paretonet.driver.loop import drive, new_run
from paretonet.driver.result import Result
from paretonet.methods.search import Method
from paretonet.parts.problem import Benchmark


def run_benchmark(problem: Benchmark, method: Method, seed: int | None, budget: int | None = None) -> Result:
    extent = None if problem.extent is None else np.sort(problem.extent * problem.signs, axis=0)
    run = new_run(len(problem.lower), len(problem.objectives), seed, budget=budget, extent=extent)
    ledger = Ledger(problem, budget)
    drive(method, run, ledger)
    return Result(method, run, ledger)
