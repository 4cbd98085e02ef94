"""Method A1: p exact generations, then q predicted ones, in turn (Gaspar-Cunha and Vieira, section 4.1)."""

from contextlib import closing
from dataclasses import dataclass

from paretonet.methods.approximation import Approximating, Approximation
from paretonet.methods.search import Run, Scoring, Search
from paretonet.parts.arrays import Matrix
from paretonet.parts.checks import check_whole


@dataclass(frozen=True)
class MethodA1(Approximating):
    p: int = 15
    q: int = 15

    def __post_init__(self) -> None:
        super().__post_init__()
        check_whole("p", self.p)
        check_whole("q", self.q, 0)

    def search(self, run: Run) -> Search:
        state = Approximation(self, run)

        def score(X: Matrix) -> Scoring:
            generation = len(run.notes)
            place = (generation - 1) % (self.p + self.q)
            ending = run.budget is None and generation > self.ga.generations - self.p  # the last p are exact
            if place == self.p and not ending:
                state.start_spell(self.p)
            if state.model and place >= self.p and not ending:
                run.notes[-1].exact = False
                return state.model(X)
            F = yield from run.evaluate(X)
            if state.model:  # A1 makes no use of its error; this one comes free, for inspection
                state.note_error(state.model(X), F)
                state.end_spell()
            state.known.append((X, F))
            return F

        with closing(state):
            yield from self.ga.search(run, score)
