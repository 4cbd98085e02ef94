"""Running a batch of simulations: in the caller's process, in processes of ours, or on an executor."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import FIRST_COMPLETED, BrokenExecutor, Executor, Future, ThreadPoolExecutor, wait
from functools import partial
from queue import LifoQueue

import cloudpickle
from joblib import wrap_non_picklable_objects

from paretonet.own.attempt import Attempt, attempt, failure
from paretonet.own.problem import Point, Problem, Row
from paretonet.own.process import Process, run_once
from paretonet.parts.checks import check_number, check_whole

MOST_WORKERS = 1000
FIRST_FAILURES = 8  # with no success, these are taken for a fault in the simulator


class Workers:
    def __init__(self, problem: Problem, count: int | None, executor: Executor | None, timeout: float | None):
        if problem.function is None:
            raise ValueError("this problem has no function to call; use pn.Campaign to ask and tell")
        if executor is not None and not isinstance(executor, Executor):
            raise TypeError(f"executor must be a concurrent.futures.Executor, not {executor!r}; "
                            "for Dask, pass client.get_executor()")  # fmt: skip
        if count is not None:
            check_whole("workers", count, 1, MOST_WORKERS)
        if timeout is not None:
            check_number("timeout", timeout, 0, above=True)
        self.count: int = count or (getattr(executor, "_max_workers", 8) if executor else 1)
        self.problem, self._executor = problem, executor
        self._task: Callable[[Point], Attempt] = partial(attempt, problem.function, problem.outputs)
        self._processes: list[Process] = []
        self._failures: list[tuple[Point, Attempt]] | None = []  # None after the first success
        if executor and timeout:
            self._task = partial(run_once, self._packed(), timeout)
        elif executor:
            self._task = wrap_non_picklable_objects(self._task, keep_wrapper=False)
        elif timeout or self.count > 1:
            packed = self._packed()
            self._processes = [Process(packed, timeout) for _ in range(self.count)]
            self._free: LifoQueue[Process] = LifoQueue()
            for process in self._processes:
                self._free.put(process)
            self._executor, self._task = ThreadPoolExecutor(self.count), self._in_free_process

    def _packed(self) -> bytes:
        try:
            return cloudpickle.dumps(self._task)
        except Exception as error:
            raise TypeError(
                f"workers and timeout must send the simulator to another process, but: {error}. "
                "Open files, locks and connections inside the function"
            ) from error

    def _in_free_process(self, point: Point) -> Attempt:
        process = self._free.get()
        try:
            return process.run(point)
        finally:
            self._free.put(process)

    def run(self, rows: list[Row], record: Callable[[Row], None]) -> None:
        """Simulate each row's point, and record the results in the order in which they arrive."""
        waiting = deque(rows)
        running: dict[Future[Attempt], Row] = {}
        try:
            # Failures are often quicker than successes, so no verdict comes before all have arrived.
            while running or (waiting and not self._hopeless):
                if waiting and not self._hopeless and len(running) < self.count:
                    row = waiting.popleft()
                    if self._executor is None:
                        self._finish(row, self._task(self.problem.point(row)), record)
                    else:
                        running[self._executor.submit(self._task, self.problem.point(row))] = row
                else:
                    for future in wait(running, 1, FIRST_COMPLETED).done:
                        self._finish(running.pop(future), _result(future), record)
        finally:
            for future, row in running.items():
                # A failure at this moment may be the interruption's own doing.
                arrived = not future.cancel() and future.done() and not future.exception()
                if arrived and future.result().cells["status"] == "ok":
                    record(row | future.result().cells)
        if self._failures and self._hopeless:
            point, last = self._failures[-1]
            raise RuntimeError(
                f"the first {len(self._failures)} runs all failed. Mend the simulator, or call again to "
                f"go on as it is. The last was at {point}:\n\n{last.trace or last.cells['reason']}"
            )

    @property
    def _hopeless(self) -> bool:
        return len(self._failures or ()) >= FIRST_FAILURES

    def _finish(self, row: Row, result: Attempt, record: Callable[[Row], None]) -> None:
        record(row | result.cells)
        if result.cells["status"] == "ok":
            self._failures = None
        elif self._failures is not None:
            self._failures.append((self.problem.point(row), result))

    def close(self) -> None:
        """End our own processes. A user's executor stays the user's."""
        for process in self._processes:
            process.cancelled = True
        if self._processes and self._executor:
            self._executor.shutdown()
        for process in self._processes:
            process.close()


def _result(future: Future[Attempt]) -> Attempt:
    error = future.exception()
    if isinstance(error, BrokenExecutor) or type(error).__name__ == "KilledWorker":  # the latter is Dask's
        return Attempt(failure(f"the executor's worker died: {error}"))
    return future.result()
