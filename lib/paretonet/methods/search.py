"""What passes between a method and the loop that drives it.

A method's `search` is a generator: it yields points of the unit box and is sent their exact values,
all to be minimised. It never calls the objective, so it knows nothing of counting, logs or workers.
"""

from collections.abc import Callable, Generator, Iterator
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

import numpy as np

from paretonet.parts.arrays import PENALTY, Matrix
from paretonet.parts.dominance import crowded_order


class Proposal(NamedTuple):
    X: Matrix
    origin: str | list[str]  # what made the points: one word for all, or one each


class Outcome(NamedTuple):
    """Exact results, row for row. A row that failed, or that the budget did not cover, is NaN in F and G."""

    X: Matrix
    F: Matrix
    G: Matrix | None = None  # a column a constraint, scaled to be of order 1; at most 0 where it holds

    def scores(self) -> Matrix:
        """F with penalties, so that feasible beats infeasible beats failed, and less violation beats more."""
        if self.G is None:
            return self.F
        violation = np.maximum(self.G, 0).sum(axis=1, keepdims=True)
        violation[np.isnan(self.F).any(axis=1)] = PENALTY
        return np.where(violation > 0, PENALTY * (1 + np.minimum(violation, PENALTY)), self.F)


Search = Generator[Proposal, Outcome, None]
Scoring = Generator[Proposal, Outcome, Matrix]


@dataclass(slots=True)
class Generation:
    """A method's notes on one generation, kept for inspection."""

    X: Matrix | None = None
    F: Matrix | None = None  # as the method saw them
    exact: bool = True  # false where F came from the network
    network_error: float = np.nan  # equation 7
    targets: Matrix | None = None  # objective values asked of an inverse network
    landed: Matrix | None = None  # the exact values of its answers


@dataclass
class Run:
    """All that a method may know of one run, and where it leaves its notes."""

    variables: int
    objectives: int
    rng: np.random.Generator
    network_rng: np.random.Generator  # apart, so that compared methods start from the same population
    budget: int | None = None
    extent: Matrix | None = None  # least and greatest value of each objective, where known
    earlier: Outcome | None = None  # results from before this run
    batch: int = 1  # how many evaluations can go on at once
    snap: Callable[[Matrix], Matrix] = np.asarray  # to the points that would really be evaluated
    spent: bool = False  # set by the driver when no evaluation is left
    notes: list[Generation] = field(default_factory=list)
    archive: tuple[Matrix, Matrix] | None = None  # X and F of the method's own archive

    def generations(self, count: int) -> Iterator[int]:
        """1, 2, ... up to `count` or, if there is a budget, until that is spent."""
        while not self.spent and (self.budget is not None or len(self.notes) < count):
            self.notes.append(Generation())
            yield len(self.notes)

    def evaluate(self, X: Matrix, origin: str | list[str] | None = None) -> Scoring:
        """Use as `F = yield from run.evaluate(X)`."""
        outcome = yield Proposal(X, origin or ("initial" if len(self.notes) == 1 else "offspring"))
        return outcome.scores()

    def first_population(self, size: int) -> Matrix:
        """Random points, up to half of them giving way to the best earlier results."""
        X = self.rng.random((size, self.variables))
        if self.earlier is not None and len(self.earlier.X):
            best = crowded_order(self.earlier.scores())[: size // 2]
            X[: len(best)] = self.earlier.X[best]
        return X


class Method(Protocol):
    def search(self, run: Run) -> Search: ...
