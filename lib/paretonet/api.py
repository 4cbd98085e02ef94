"""`optimize`: the entry point for benchmarks and for a user's own problem."""

from paretonet.driver.benchmark_run import run_benchmark
from paretonet.driver.result import Result
from paretonet.methods.search import Method
from paretonet.parts.checks import check_whole
from paretonet.parts.problem import Benchmark


def optimize(problem: Benchmark, method: Method, *, seed: int | None = None, budget: int | None = None) -> Result:
    """Run a method on a problem. `budget=N` makes exactly N exact evaluations, whatever the generations."""
    if budget is not None:
        check_whole("budget", budget)
    if seed is not None:
        check_whole("seed", seed, 0)
    return run_benchmark(problem, method, seed, budget)
