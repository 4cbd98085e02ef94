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

    def run(self, point: Point) -> Attempt:
        if self._pool is None:
            self._start()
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

    def _start(self) -> None:
        pool = ProcessPoolExecutor(1)
        try:
            # Loading comes first, so that the simulator's imports do not count against the timeout.
            self._worker = psutil.Process(pool.submit(_settle, self.task, os.getpid()).result())
        except Exception as error:
            pool.shutdown(kill_workers=True)
            raise RuntimeError(f"a worker could not load the simulator: {error!r}") from error
        self._pool = pool

    def close(self) -> None:
        if self._pool is not None:
            _end(self._worker)
            self._pool.shutdown(kill_workers=True)
            self._pool = None


def run_once(task: bytes, timeout: float, point: Point) -> Attempt:
    """What someone else's executor is given when runs have a timeout, since it cannot end them itself."""
    # Dask's workers are daemons, which may have no children lest these outlive them. Ours never do.
    multiprocessing.current_process().daemon = False
    with closing(Process(task, timeout)) as process:
        return process.run(point)


_load = cache(cloudpickle.loads)


def _call(task: bytes, point: Point) -> Attempt:
    result = _load(task)(point)
    sys.stdout.flush()  # a worker is ended without notice
    return result


def _settle(task: bytes, parent: int) -> int:
    if sys.platform != "win32":
        os.setsid()  # so that Ctrl-C does not reach the simulator and pass for its failure
    threading.Thread(target=_follow, args=(parent,), daemon=True).start()
    _load(task)
    return os.getpid()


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
    if sys.platform != "win32":
        with suppress(OSError):
            os.killpg(worker.pid, signal.SIGKILL)  # the group also holds those whose parent has gone
    with suppress(psutil.Error):
        worker.kill()
