"""What a run found, as tables that are built when first asked for."""

from functools import cached_property
from typing import TYPE_CHECKING, Any, Protocol

import numpy as np
import pandas as pd

from paretonet.methods.search import Generation, Method, Run
from paretonet.parts.arrays import Indices, Matrix, Vector, usable
from paretonet.parts.checks import check_whole
from paretonet.parts.indicators import non_dominated, running_hypervolume

if TYPE_CHECKING:
    from matplotlib.figure import Figure


class Record(Protocol):
    """The evaluations of a run, on a benchmark or on a user's problem."""

    @property
    def problem(self) -> Any: ...
    @property
    def count(self) -> int: ...
    @property
    def scores(self) -> Matrix: ...
    @property
    def generation(self) -> Indices: ...
    def table(self, X: Matrix, F: Matrix) -> pd.DataFrame: ...
    def history(self) -> pd.DataFrame: ...


class Result:
    def __init__(self, method: Method, run: Run, ledger: Record) -> None:
        self.method, self.run, self.ledger, self.problem = method, run, ledger, ledger.problem

    def __repr__(self) -> str:
        return "<Result " + ", ".join(f"{name}: {fact}" for name, fact in self.summary().items()) + ">"

    def _repr_html_(self) -> str:
        from paretonet.driver.display import as_html

        return as_html(self)

    def summary(self) -> dict[str, str]:
        return {
            "problem": self.problem.name,
            "method": type(self.method).__name__,
            "exact evaluations": f"{self.evaluations:,}",
            "on the front": f"{len(self.front):,}",
        }

    def plot(self) -> "Figure":
        """The front, a panel for each pair of objectives, and the growth of the hypervolume."""
        from paretonet.driver.display import as_figure

        return as_figure(self)

    @cached_property
    def reference(self) -> Vector:
        """The S-metric's reference point, in the problem's units and signs."""
        return self.problem.reference

    @property
    def evaluations(self) -> int:
        return self.ledger.count

    @cached_property
    def history(self) -> pd.DataFrame:
        """A row an exact evaluation, in order."""
        return self.ledger.history()

    @cached_property
    def front(self) -> pd.DataFrame:
        """The non-dominated rows of `history`."""
        return self.history[non_dominated(self.ledger.scores)]

    @cached_property
    def archive(self) -> pd.DataFrame:
        """The non-dominated members of the method's own final archive, which holds exact values only."""
        if self.run.archive is None:
            return self.front
        X, F = self.run.archive
        best = non_dominated(F)
        return self.ledger.table(X[best], F[best])

    @cached_property
    def generations(self) -> pd.DataFrame:
        """A row a generation: evaluations so far, their S-metric, exact or predicted, and eq. 7's error."""
        notes = self.run.notes
        return pd.DataFrame(
            {
                "generation": np.arange(1, len(notes) + 1),
                "evaluations": self.counts,
                "s_metric": self.s_metric(self.counts),
                "exact": [note.exact for note in notes],
                "network_error": [note.network_error for note in notes],
            }
        )

    @cached_property
    def counts(self) -> Indices:
        """Exact evaluations made by the end of each generation."""
        return np.searchsorted(self.ledger.generation, np.arange(1, len(self.run.notes) + 1), side="right")

    def s_metric(self, counts: Indices, reference: Vector | None = None) -> Vector:
        """The S-metric of all exact evaluations, after each of `counts` of them."""
        reference = self.reference if reference is None else reference
        return running_hypervolume(self.ledger.scores, counts, reference * self.problem.signs)

    def population(self, generation: int) -> pd.DataFrame:
        """One generation's members with the values that the method saw, and whether those were exact."""
        note = self._note(generation)
        if note.X is None or note.F is None:
            raise ValueError(f"{type(self.method).__name__} keeps no population; see `history`")
        rows = usable(note.F)
        return self.ledger.table(note.X[rows], note.F[rows]).assign(exact=note.exact)

    def targets(self, generation: int) -> pd.DataFrame:
        """What an inverse network was asked for in one generation, and where its answers landed."""
        note = self._note(generation)
        columns = [f"{kind}_{name}" for kind in ("target", "landed") for name in self.problem.objectives]
        if note.targets is None or note.landed is None:
            return pd.DataFrame(columns=columns, dtype=float)
        pairs = np.hstack([note.targets, note.landed])[usable(note.landed)]
        return pd.DataFrame(pairs * np.tile(self.problem.signs, 2), columns=columns)

    def _note(self, generation: int) -> Generation:
        check_whole("generation", generation, 1, len(self.run.notes))
        return self.run.notes[generation - 1]
