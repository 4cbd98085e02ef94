"""The Reduced Pareto Set Genetic Algorithm with elitism (Gaspar-Cunha and Vieira, Algorithm 1)."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from paretonet.methods.search import Run, Scoring, Search
from paretonet.parts.arrays import Indices, Matrix, Vector
from paretonet.parts.checks import check_choice, check_number, check_whole
from paretonet.parts.clustering import clustered_order, in_limits, niche_counts
from paretonet.parts.variation import CODINGS, breed, representable


@dataclass(frozen=True)
class RPSGAe:
    # Section 5.2.
    population: int = 100
    generations: int = 300
    crossover: float = 0.8
    mutation: float = 0.05  # rate per variable
    ranks: int = 30
    indifference: float = 0.01  # as a share of each objective's range in the population
    # Left open by the paper.
    ranking: str = "exponential"  # or "linear"
    pressure: float = 12.0  # about the first rank's fitness over the mean; at most 2 if linear
    coding: str = "real"  # or "gray"
    keep_external: bool = True  # whether the external population stays full, or keeps only those sent back

    def __post_init__(self) -> None:
        check_whole("population", self.population, 2)
        check_whole("generations", self.generations)
        check_number("crossover", self.crossover, 0, 1)
        check_number("mutation", self.mutation, 0, 1)
        check_whole("ranks", self.ranks, 2)
        check_number("indifference", self.indifference, 1e-12, 1)
        check_choice("ranking", self.ranking, ("linear", "exponential"))
        check_number("pressure", self.pressure, 1, 2 if self.ranking == "linear" else 100)
        check_choice("coding", self.coding, CODINGS)

    def search(self, run: Run, score: Callable[[Matrix], Scoring] | None = None) -> Search:
        """`score` is step 3a, through which methods A1, A2 and B come in. It may change X in place."""
        N = self.population
        elite = max(1, min(round(2 * N / self.ranks), N // 2))
        X = representable(run.first_population(N), self.coding)  # step 1
        run.archive = X[:0], np.empty((0, run.objectives))  # step 2
        for _ in run.generations(self.generations):
            F = yield from (score or run.evaluate)(X)  # 3a
            run.notes[-1].X, run.notes[-1].F = X, F
            order = self.order(F)  # 3b
            external_X, external_F = run.archive
            external_X = np.concatenate([external_X, X.take(order[:elite], axis=0)])  # 3c
            external_F = np.concatenate([external_F, F.take(order[:elite], axis=0)])
            if len(external_X) >= 2 * N:  # 3d
                kept = self.order(external_F)[: 2 * N if self.keep_external else elite]
                external_X, external_F = external_X.take(kept, axis=0), external_F.take(kept, axis=0)
                X = np.concatenate([external_X[:elite], X.take(order[:-elite], axis=0)])
                F = np.concatenate([external_F[:elite], F.take(order[:-elite], axis=0)])
                order = self.order(F)
            run.archive = external_X, external_F
            wheel = self.fitness(F, order).cumsum()
            parents = X.take(wheel.searchsorted(run.rng.random(N) * wheel[-1]), axis=0)  # 3e
            X = breed(parents, self.coding, self.crossover, self.mutation, run.rng)  # 3f and 3g

    def order(self, F: Matrix) -> Indices:
        """Rows from best to worst: the first n are what clustering reduces F to."""
        return clustered_order(in_limits(F, self.indifference))

    def fitness(self, F: Matrix, order: Indices) -> Vector:
        """Of each member of a population: that of its rank, shared with its niche."""
        fitness = np.empty(len(F))
        fitness[order] = self._fitness_by_place
        return fitness / niche_counts(in_limits(F, self.indifference))

    @cached_property
    def _fitness_by_place(self) -> Vector:
        # Reduced to r N / ranks members, the population keeps exactly those of rank r or better.
        rank = np.ceil(np.arange(1, self.population + 1) * self.ranks / self.population)
        if self.ranking == "linear":
            return self.pressure - 2 * (self.pressure - 1) * (rank - 1) / (self.ranks - 1)
        return np.exp(-self.pressure * (rank - 1) / self.ranks)
