"""A problem, a method, a budget and a measure: all that defines a run but its seed."""

from collections.abc import Callable, Mapping
from functools import cache
from typing import Any, NamedTuple

import numpy as np

from paretonet.driver.benchmark_run import run_benchmark
from paretonet.driver.result import Result
from paretonet.methods.search import Method
from paretonet.parts.catalogue import benchmark
from paretonet.parts.problem import Benchmark
from paretonet.replication import fingerprint
from paretonet.replication.recipes import Recipe

Measure = Callable[[Result], Mapping[str, Any]]
_named = cache(benchmark)


class Measured(NamedTuple):
    columns: dict[str, np.ndarray]
    platform: str


class Experiment:
    def __init__(
        self, problem: str | Benchmark, method: Method, measure: Measure, budget: int | None
    ) -> None:
        self.problem, self.method, self.measure, self.budget = problem, method, measure, budget
        self.problem_name = problem if isinstance(problem, str) else problem.name
        recipe = Recipe()
        settings = recipe.write([problem, method, measure, budget])
        self.cacheable = recipe.complete  # nothing would show a change in other code
        recipe.modules.add(run_benchmark.__module__)
        if isinstance(problem, str):
            settings += recipe.write(_named(problem))
            recipe.modules.add(benchmark.__module__)
        self.source = fingerprint.source(recipe.modules)
        self.code = fingerprint.digest((self.source, fingerprint.versions()))
        self.key = fingerprint.digest((settings, self.code))

    def result(self, seed: int) -> Result:
        problem = _named(self.problem) if isinstance(self.problem, str) else self.problem
        return run_benchmark(problem, self.method, seed, self.budget)

    def measured(self, seed: int) -> Measured:
        values = {name: np.asarray(value) for name, value in self.measure(self.result(seed)).items()}
        shapes = {value.shape for value in values.values() if value.ndim} or {(1,)}
        shape = shapes.pop()
        if shapes or len(shape) > 1 or not values or values.keys() & {"problem", "method", "seed"}:
            raise ValueError(
                "a measure must give scalars or columns of one length, none called problem, method or seed, "
                f"not the shapes { ({name: value.shape for name, value in values.items()}) }"
            )
        columns = {name: np.full(shape, value) for name, value in values.items()}
        return Measured(columns, fingerprint.this_platform())
