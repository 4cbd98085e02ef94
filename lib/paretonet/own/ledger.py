"""Driving a method over known runs for nothing, and over new ones at a price.

A search is fixed by its seed and by the rows above its first, which `log_seed` marks. To resume is to
run the last search again: the log answers its proposals until they are new. Should it stray from the log,
or propose nothing new, another search starts from all the rows.
"""

import secrets
from collections.abc import Callable
from contextlib import suppress

from paretonet.driver.loop import drive, new_run
from paretonet.methods.search import Method, Outcome, Proposal, Run
from paretonet.own.problem import MOST_RUNS, Row
from paretonet.own.runs import Runs

PATIENCE = 10  # proposals in a row with nothing new, after which a search has stalled

# Takes rows that lack only a result, and hands each to the second argument once it has a status.
Payer = Callable[[list[Row], Callable[[Row], None]], None]


class _StartAgain(Exception):
    pass


class PaidLedger:
    """Pays for new points until `runs` counts `limit` of them."""

    def __init__(self, runs: Runs, pay: Payer, seed: int | None, limit: int | None, batch: int = 1) -> None:
        self.runs, self.pay, self.limit, self.batch = runs, pay, limit, batch
        marks = [(place, row["log_seed"]) for place, row in enumerate(runs.rows) if "log_seed" in row]
        start, logged_seed = marks[-1] if marks else (len(runs.rows), secrets.randbits(31))
        self.seed = int(logged_seed if seed is None else seed)
        self.begin(start if self.seed == logged_seed else len(runs.rows))

    def begin(self, start: int) -> None:
        """Make ready for a search that knows the first `start` rows."""
        problem, rows = self.runs.problem, self.runs.rows
        self.start, self._idle = start, 0
        self._unreplayed = set(range(start, len(rows)))
        self.run: Run = new_run(
            int(problem.free.sum()),
            len(problem.objectives),
            self.seed + (start << 64),  # or it would draw the points of the search before it
            earlier=self.runs.outcome(rows[:start]) if start else None,
            batch=self.batch,
            snap=problem.snap,
        )

    def search(self, method: Method, budget: int | None) -> None:
        """`budget` is what the method plans for; with None it runs its own count of generations."""
        while True:
            self.run.budget = budget
            with suppress(_StartAgain):
                drive(method, self.run, self)
                if budget is None:
                    return
            if self._left and self.start == len(self.runs.rows):
                self.pay([self._untried() | {"origin": "random", "generation": 0}], self.runs.add)
            if not self._left:
                return
            self.begin(len(self.runs.rows))

    @property
    def _left(self) -> int:
        untried = self.runs.problem.size - len(self.runs.place)
        return int(max(0, min((self.limit or MOST_RUNS) - self.runs.count, untried)))

    @property
    def spent(self) -> bool:
        return not self._left and not self._unreplayed

    def evaluate(self, proposal: Proposal, generation: int) -> Outcome:
        runs, origin = self.runs, proposal.origin
        points = runs.problem.points(proposal.X)
        keys, unreplayed = runs.keys(points), len(self._unreplayed)
        new: dict[tuple[float, ...], Row] = {}
        for i, key in enumerate(keys):
            if key in runs.place:
                self._unreplayed.discard(runs.place[key])
            elif key not in new:
                made_by = str(origin if isinstance(origin, str) else origin[i])
                new[key] = points[i] | {"origin": made_by, "generation": generation}
        self._idle = 0 if new or len(self._unreplayed) < unreplayed else self._idle + 1
        if (new and self._unreplayed) or (self.limit and self._idle > PATIENCE):
            raise _StartAgain
        self.pay(list(new.values())[: self._left], self._record)
        pairs = zip(keys, points, strict=True)
        return runs.outcome(
            [runs.rows[runs.place[key]] if key in runs.place else point for key, point in pairs]
        )

    def _record(self, row: Row) -> None:
        self.runs.add(row | {"log_seed": self.seed} if len(self.runs.rows) == self.start else row)

    def _untried(self) -> Row:
        while True:
            points = self.runs.problem.points(self.run.rng.random((100, self.run.variables)))
            for point, key in zip(points, self.runs.keys(points), strict=True):
                if key not in self.runs.place:
                    return point
