"""The one counter of exact evaluations, and the record of them."""

from functools import cached_property

import numpy as np
import pandas as pd

from paretonet.methods.search import Outcome, Proposal
from paretonet.parts.arrays import Indices, Matrix
from paretonet.parts.problem import Benchmark


class Ledger:
    """Evaluates a benchmark's proposals until the budget is spent. Repeats count, as in the papers."""

    def __init__(self, problem: Benchmark, budget: int | None) -> None:
        self.problem, self.budget, self.count = problem, budget, 0
        self._batches: list[tuple[Matrix, Matrix, str | list[str], int]] = []
        self._signs = problem.signs

    @property
    def spent(self) -> bool:
        return self.count == self.budget

    def evaluate(self, proposal: Proposal, generation: int) -> Outcome:
        X = proposal.X if self.budget is None else proposal.X[: self.budget - self.count]
        F = self.problem.function(self.in_units(X)) * self._signs
        if not np.isfinite(F).all():
            raise ValueError(f"{self.problem.name} gave a value that is not finite; pn.Problem allows that")
        self._batches.append((X, F, proposal.origin, generation))
        self.count += len(X)
        if len(X) == len(proposal.X):
            return Outcome(X, F)
        F = np.vstack([F, np.full((len(proposal.X) - len(X), F.shape[1]), np.nan)])
        return Outcome(proposal.X, F, np.empty((len(F), 0)))

    def in_units(self, X: Matrix) -> Matrix:
        return self.problem.lower + X * (self.problem.upper - self.problem.lower)

    @cached_property
    def scores(self) -> Matrix:
        """The objectives as the method saw them, a row an evaluation."""
        return np.concatenate([F for _, F, _, _ in self._batches])

    @cached_property
    def generation(self) -> Indices:
        """In which generation each evaluation was made."""
        return np.repeat([batch[3] for batch in self._batches], [len(batch[0]) for batch in self._batches])

    def table(self, X: Matrix, F: Matrix) -> pd.DataFrame:
        """A method's points and values in the problem's names, units and signs."""
        columns = [*self.problem.variables, *self.problem.objectives]
        return pd.DataFrame(np.hstack([self.in_units(X), F * self._signs]), columns=columns)

    def history(self) -> pd.DataFrame:
        origins = [np.broadcast_to(origin, len(X)) if isinstance(origin, str) else origin[: len(X)]
                   for X, _, origin, _ in self._batches]  # fmt: skip
        table = self.table(np.concatenate([X for X, *_ in self._batches]), self.scores)
        return table.assign(generation=self.generation, origin=np.concatenate(origins))
