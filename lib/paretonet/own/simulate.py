"""One call of `optimize` on a user's problem."""

import os
import warnings
from collections.abc import Callable
from concurrent.futures import Executor
from contextlib import closing

from paretonet.methods.search import Method
from paretonet.own.earlier import Source, read_earlier
from paretonet.own.ledger import PaidLedger
from paretonet.own.log import Log
from paretonet.own.problem import MOST_RUNS, Problem, Row
from paretonet.own.progress import Progress
from paretonet.own.result import OwnResult
from paretonet.own.runs import Runs
from paretonet.own.workers import Workers
from paretonet.parts.checks import check_whole


def run_problem(
    problem: Problem,
    method: Method,
    seed: int | None,
    budget: int | None,
    progress: bool,
    log: str | os.PathLike[str] | None = None,
    earlier: Source | None = None,
    workers: int | None = None,
    executor: Executor | None = None,
    timeout: float | None = None,
) -> OwnResult:
    if not isinstance(problem, Problem):
        raise TypeError(f"problem must be a pn.Problem or come from pn.benchmark, not {problem!r}")
    if budget is not None:
        check_whole("budget", budget, 1, MOST_RUNS)
    crew = Workers(problem, workers, executor, timeout)
    past, skipped = read_earlier(earlier, problem)
    with closing(crew), Runs.locked(problem, None if log is None else Log(log, problem)) as runs:
        runs.adopt(past)
        bar, ending = Progress(runs, budget, progress), ""

        def pay(rows: list[Row], record: Callable[[Row], None]) -> None:
            crew.run(rows, bar.following(record))

        ledger = PaidLedger(runs, pay, seed, budget, crew.count)
        try:
            with closing(bar):
                if asked := [runs.rows[place] for place in runs.having("asked")]:
                    pay(asked, runs.answer)
                    ledger.begin(ledger.start)
                ledger.search(method, budget)
        except KeyboardInterrupt:
            runs.save()
            ending = f"Interrupted after {runs.count:,} runs." + (" The same call goes on." if log else "")
        except Exception as error:
            if runs.count:
                error.result = OwnResult(method, ledger.run, runs, ledger.seed, skipped)  # type: ignore[attr-defined]
                error.add_note(
                    "The runs so far are in this exception's .result (in Jupyter, sys.last_value)."
                )
            raise
    result = OwnResult(method, ledger.run, runs, ledger.seed, skipped, ending)
    if result.message:
        warnings.warn(result.message, stacklevel=3)
    return result
