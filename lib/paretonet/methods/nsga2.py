"""NSGA-II (Deb et al. 2000), with the separate archive size and bit strings of Kobayashi et al."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from paretonet.methods.search import Run, Search
from paretonet.parts.arrays import Matrix
from paretonet.parts.checks import check_choice, check_number, check_whole
from paretonet.parts.dominance import crowded_order
from paretonet.parts.variation import CODINGS, breed, representable


@dataclass(frozen=True)
class NSGA2:
    population: int = 100  # new points a generation
    generations: int = 300  # the first population is generation 1
    archive: int | None = None  # survivors; as many as `population` if None
    coding: str = "real"  # or "gray": 20 bits a variable, with two-point crossover
    crossover: float = 0.9
    mutation: float | None = None  # rate per variable; 1 / variables if None

    def __post_init__(self) -> None:
        check_whole("population", self.population, 2)
        check_whole("generations", self.generations)
        check_choice("coding", self.coding, CODINGS)
        check_number("crossover", self.crossover, 0, 1)
        if self.archive is not None:
            check_whole("archive", self.archive, 2)
        if self.mutation is not None:
            check_number("mutation", self.mutation, 0, 1)

    def search(self, run: Run, after_generation: Callable[[int], Search] | None = None) -> Search:
        mutation = 1 / run.variables if self.mutation is None else self.mutation
        X = representable(run.first_population(self.population), self.coding)
        for generation in run.generations(self.generations):
            F = yield from run.evaluate(X)
            self.update_archive(run, X, F)
            if after_generation and not run.spent:
                yield from after_generation(generation)
            assert run.archive is not None
            survivors = run.notes[-1].X, run.notes[-1].F = run.archive
            X = breed(self._tournaments(survivors[0], run), self.coding, self.crossover, mutation, run.rng)

    def update_archive(self, run: Run, X: Matrix, F: Matrix) -> None:
        """Keeps the best of the archive and the newcomers, from best to worst."""
        if run.archive is not None:
            X, F = np.concatenate([run.archive[0], X]), np.concatenate([run.archive[1], F])
        best = crowded_order(F)[: self.archive or self.population]
        run.archive = X.take(best, axis=0), F.take(best, axis=0)

    def _tournaments(self, X: Matrix, run: Run) -> Matrix:
        """Binary tournaments in a sorted archive: the lower row wins."""
        rivals = (run.rng.random((2, self.population)) * len(X)).astype(np.intp)
        return X.take(np.minimum(rivals[0], rivals[1]), axis=0)
