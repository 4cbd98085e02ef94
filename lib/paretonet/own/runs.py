"""Every run of a problem so far: found by its point, mirrored in the log, and seen as arrays or tables."""

from collections.abc import Iterable, Iterator
from contextlib import contextmanager, nullcontext

import moocore
import numpy as np
import pandas as pd

from paretonet.methods.search import Outcome
from paretonet.own.log import Log, columns
from paretonet.own.problem import BOOKKEEPING, MOST_RUNS, Problem, Row
from paretonet.parts.arrays import Indices, Mask, Matrix, Vector, usable
from paretonet.parts.indicators import non_dominated, running_hypervolume
from paretonet.parts.variation import representable

Key = tuple[float, ...]
EXACT_OBJECTIVES = 4  # beyond, an exact hypervolume can take longer than a simulation


class Runs:
    def __init__(self, problem: Problem, log: Log | None, rows: Iterable[Row] = ()) -> None:
        self.problem, self.log = problem, log
        self.rows = log.read() if log else list(rows)
        self._index()

    @classmethod
    @contextmanager
    def locked(cls, problem: Problem, log: Log | None) -> Iterator["Runs"]:
        with log.locked() if log else nullcontext():
            yield cls(problem, log)

    def _index(self) -> None:
        self.place = {key: place for place, key in enumerate(self.keys(self.rows))}
        self.count = int((~self._earlier).sum())  # what the budget pays for

    def keys(self, rows: list[Row]) -> list[Key]:
        """Equal for rows within a millionth of each range, or bit strings would rerun earlier points."""
        values = self.problem.in_units(representable(self._in_box(rows), "gray"))
        return [tuple(point) for point in values.tolist()]

    def _in_box(self, rows: list[Row]) -> Matrix:
        values = [[row[name] for name in self.problem.variables] for row in rows]
        return self.problem.in_box(np.reshape(values, (len(rows), len(self.problem.variables))))

    def find(self, point: Row) -> Row | None:
        place = self.place.get(self.keys([point])[0])
        return None if place is None else self.rows[place]

    def add(self, row: Row) -> None:
        self.rows.append(self._judged(row))
        self.place[self.keys([row])[0]] = len(self.rows) - 1
        self.count += 1
        if self.log:
            self.log.append(self.rows)

    def answer(self, row: Row, asked: Row | None = None) -> None:
        """Fill in the row that was asked for, which is at the same point unless `asked` says otherwise."""
        place = self.place[self.keys([asked or row])[0]]
        self.rows[place] = self._judged(self.rows[place] | row)
        self.save()

    def adopt(self, earlier: list[Row]) -> None:
        """Take in those of the earlier runs that are not here yet."""

        def identities(rows: list[Row]) -> list[tuple[Key, Key]]:
            outputs = [tuple(row.get(name, np.nan) for name in self.problem.outputs) for row in rows]
            return list(zip(self.keys(rows), outputs, strict=True))

        here = set(identities(self.rows))
        new = [
            row for row, identity in zip(earlier, identities(earlier), strict=True) if identity not in here
        ]
        if len(self.rows) + len(new) > MOST_RUNS:
            raise ValueError(f"the log and the earlier runs together pass the limit of {MOST_RUNS:,} rows")
        if new:
            self.rows += [
                self._judged(row | {"status": "ok", "origin": "earlier", "generation": 0}) for row in new
            ]
            self.save()

    def _judged(self, row: Row) -> Row:
        return row | {"feasible": row["status"] == "ok" and max(self.problem.violations(row), default=0) <= 0}

    def save(self) -> None:
        self._index()
        if self.log and self.rows:
            self.log.rewrite(self.rows)

    def having(self, *statuses: str) -> list[int]:
        return [place for place, row in enumerate(self.rows) if row["status"] in statuses]

    def outcome(self, rows: list[Row]) -> Outcome:
        """Rows as a method sees them. Those with no result are NaN."""
        problem = self.problem
        F = np.full((len(rows), len(problem.objectives)), np.nan)
        G = np.full((len(rows), len(problem.violations({}))), np.nan)
        for i, row in enumerate(rows):
            if row.get("status") == "ok":
                F[i], G[i] = [row[name] for name in problem.objectives], problem.violations(row)
        return Outcome(self._in_box(rows), F * problem.signs, G)

    @property
    def scores(self) -> Matrix:
        return self.outcome(self.rows).scores()

    @property
    def generation(self) -> Indices:
        """Of each run that the budget paid for, within the latest search; 0 before that."""
        start = max((place for place, row in enumerate(self.rows) if "log_seed" in row), default=0)
        numbers = [row["generation"] * (place >= start) for place, row in enumerate(self.rows)]
        return np.maximum.accumulate(np.array(numbers, np.intp)[~self._earlier])

    @property
    def _earlier(self) -> Mask:
        return np.array([row.get("origin") == "earlier" for row in self.rows], bool)

    def reference(self) -> Vector:
        """A tenth of each objective's range beyond its worst feasible value, in the problem's signs."""
        F = self.scores
        F = F[usable(F)] if usable(F).any() else np.zeros((1, F.shape[1]))
        span = np.ptp(F, axis=0)
        return (F.max(axis=0) + np.where(span > 0, span / 10, 1)) * self.problem.signs

    def hypervolumes(self, counts: Indices, reference: Vector) -> Vector:
        F, reference = self.scores[np.argsort(~self._earlier, kind="stable")], reference * self.problem.signs
        counts = counts + len(self.rows) - self.count
        if F.shape[1] <= EXACT_OBJECTIVES:
            return running_hypervolume(F, counts, reference)
        fronts = (F[:count][non_dominated(F[:count])] for count in counts)
        return np.array(
            [moocore.hv_approx(front, reference, nsamples=4096) if len(front) else 0 for front in fronts]
        )

    def table(self, X: Matrix, F: Matrix) -> pd.DataFrame:
        """A method's points and values in the problem's names, units and signs."""
        table = pd.DataFrame(self.problem.points(X), columns=list(self.problem.variables))
        table[list(self.problem.objectives)] = F * self.problem.signs
        return table

    def history(self) -> pd.DataFrame:
        names = [name for name in columns(self.problem, self.rows) if name not in BOOKKEEPING]
        table = pd.DataFrame([{"reason": ""} | self._judged(row) for row in self.rows], columns=names)
        return table.astype(dict.fromkeys(self.problem.outputs, float) | {"feasible": bool})
