"""A simulator in a process of its own, which can die or be ended at the cost of one run."""

import multiprocessing
import os
import signal
import sys
import threading
import time
from concurrent.futures import BrokenExecutor, CancelledError, wait
from contextlib import closing, suppress
from functools import cache
from typing import Any

import cloudpickle
import psutil
from joblib.externals.loky import ProcessPoolExecutor

from paretonet.own.attempt import Attempt, failure
from paretonet.own.problem import Point


class Process:
    """A pool of one, since a larger pool gives up all its runs when any of its workers dies."""

    def __init__(self, task: bytes, timeout: float | None) -> None:
        self.task, self.timeout = task, timeout
        self.cancelled = False
        self._pool: Any = None
        self._worker: psutil.Process | None = None

    def run(self, point: Point) -> Attempt:
        self._make_ready()
        deadline = time.monotonic() + (self.timeout or float("inf"))
        try:
            future = self._pool.submit(_call, self.task, point)
            while not wait([future], 0.05).done:
                if self.cancelled:
                    raise CancelledError
                if time.monotonic() > deadline:
                    self.close()
                    return Attempt(failure(f"still running after {self.timeout:g} s", "timeout"))
            return future.result()
        except BrokenExecutor:
            self.close()
            return Attempt(
                failure("the worker died, as after a crash in compiled code or for lack of memory")
            )

    def _make_ready(self) -> None:
        """Start a worker if none is alive, so that its start and imports do not count against the timeout."""
        fresh = self._pool is None
        self._pool = self._pool or ProcessPoolExecutor(1, initializer=_settle, initargs=(os.getpid(),))
        try:
            self._worker = psutil.Process(self._pool.submit(_prepare, self.task).result())
        except Exception as error:
            self.close()
            if fresh:
                raise RuntimeError(f"a worker could not load the simulator: {error!r}") from error
            self._make_ready()

    def close(self) -> None:
        if self._worker:
            _end(self._worker)
        if self._pool:
            self._pool.shutdown(kill_workers=True)
        self._pool = self._worker = None


def run_once(task: bytes, timeout: float, point: Point) -> Attempt:
    """What someone else's executor is given when runs have a timeout, since it cannot end them itself."""
    # Dask's workers are daemons, which may have no children lest these outlive them. Ours never do.
    multiprocessing.current_process().daemon = False
    with closing(Process(task, timeout)) as process:
        return process.run(point)


_load = cache(cloudpickle.loads)


def _prepare(task: bytes) -> int:
    _load(task)
    return os.getpid()


def _call(task: bytes, point: Point) -> Attempt:
    result = _load(task)(point)
    sys.stdout.flush()  # a worker is ended without notice
    return result


def _settle(parent: int) -> None:
    if sys.platform != "win32":
        os.setsid()  # so that Ctrl-C does not reach the simulator and pass for its failure
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()


def _follow(parent: int) -> None:
    """Leave no simulator running once the optimiser has been killed."""
    while getattr(psutil.Process().parent(), "pid", None) == parent:
        time.sleep(0.2)
    _end(psutil.Process())


def _end(worker: psutil.Process) -> None:
    with suppress(psutil.Error):
        for child in worker.children(recursive=True):
            with suppress(psutil.Error):
                child.kill()
    reused = psutil.pid_exists(worker.pid) and not worker.is_running()
    if sys.platform != "win32" and not reused:
        with suppress(OSError):
            os.killpg(worker.pid, signal.SIGKILL)  # the group also holds those whose parent has gone
    with suppress(psutil.Error):
        worker.kill()
