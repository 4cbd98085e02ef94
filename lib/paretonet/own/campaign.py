"""Ask and tell, for experiments that are run by hand."""

import os
from collections.abc import Callable, Mapping
from contextlib import AbstractContextManager, nullcontext
from typing import Any

from paretonet.driver.method_check import check_method
from paretonet.methods.search import Method
from paretonet.own.attempt import failure, judge
from paretonet.own.default import Guided
from paretonet.own.earlier import Source, read_earlier
from paretonet.own.ledger import PaidLedger
from paretonet.own.log import Log
from paretonet.own.problem import MOST_RUNS, Point, Problem, Row
from paretonet.own.result import OwnResult
from paretonet.own.runs import Runs
from paretonet.parts.checks import check_whole


class Campaign:
    """Proposes points and is told their results, in any order. With a log, all its state is in that file."""

    def __init__(
        self,
        problem: Problem,
        method: Method | None = None,
        *,
        seed: int | None = None,
        log: str | os.PathLike[str] | None = None,
        earlier: Source | None = None,
    ) -> None:
        if not isinstance(problem, Problem):
            raise TypeError(f"problem must be a pn.Problem, not {problem!r}")
        if seed is not None:
            check_whole("seed", seed, 0)
        self.problem, self.method, self.seed = problem, Guided() if method is None else method, seed
        check_method(self.method)
        self._log = None if log is None else Log(log, problem)
        self._unlogged = Runs(problem, None)
        past, self._skipped = read_earlier(earlier, problem)
        with self._open() if past else nullcontext(self._snapshot()) as runs:
            runs.adopt(past)

    def _open(self) -> AbstractContextManager[Runs]:
        return Runs.locked(self.problem, self._log) if self._log else nullcontext(self._unlogged)

    def ask(self, count: int = 1) -> list[Point]:
        """`count` new points, or as many as an integer problem has left. Each is `pending` until told."""
        check_whole("count", count, 1, MOST_RUNS)
        with self._open() as runs:
            known = len(runs.rows)
            ledger = PaidLedger(runs, _await, self.seed, min(runs.count + count, MOST_RUNS), count)
            # Guided has no state but the rows, so after its first design a replay would only cost time.
            origins = {row.get("origin") for row in runs.rows[ledger.start :]}
            if isinstance(self.method, Guided) and origins != {"initial"}:
                ledger.begin(known)
            ledger.search(self.method, MOST_RUNS)
            return [self.problem.point(row) for row in runs.rows[known:]]

    def tell(
        self,
        point: Mapping[str, float],
        outputs: Any = None,
        *,
        failed: str = "",
        instead_of: Point | None = None,
    ) -> None:
        """Record a point's outputs, or why it `failed`. The point need not have been asked for.

        If a pending point could not be set exactly, give the one really used, `instead_of` the pending one.
        """
        point = self.problem.point(dict(point))
        cells = failure(str(failed)) if failed else judge(outputs, self.problem.outputs, point)
        if cells["status"] != "ok" and not failed:  # more likely a slip of the hand than a failure
            raise ValueError(f"{cells['reason']}. If the experiment failed, say tell(point, failed='why')")
        with self._open() as runs:
            same = runs.find(point)
            asked = same if instead_of is None else runs.find(self.problem.point(dict(instead_of)))
            if same and same["status"] != "asked":
                if not cells.items() <= same.items():
                    raise ValueError(f"{point} already has another result; correct it in the log")
            elif asked and asked["status"] == "asked" and same in (None, asked):
                runs.answer(point | cells, asked)
            elif instead_of is None:
                runs.add(point | cells | {"origin": "user", "generation": 0})
            else:
                raise ValueError(f"instead_of must be a pending point, and {point} must not be another")

    @property
    def pending(self) -> list[Point]:
        """The points that were asked for and have no result yet."""
        runs = self._snapshot()
        return [self.problem.point(runs.rows[place]) for place in runs.having("asked")]

    def result(self) -> OwnResult:
        """The runs so far. This needs no lock, so it can also watch a log that `optimize` is writing."""
        ledger = PaidLedger(self._snapshot(), _await, self.seed, None)
        return OwnResult(self.method, ledger.run, ledger.runs, ledger.seed, self._skipped)

    def _snapshot(self) -> Runs:
        return Runs(self.problem, self._log, self._unlogged.rows)


def _await(rows: list[Row], record: Callable[[Row], None]) -> None:
    for row in rows:
        record(row | {"status": "asked"})
