"""Computing runs in this process, on this machine's cores, or on a Dask cluster."""

from collections.abc import Iterator
from functools import cache
from typing import Any

from joblib import Parallel, delayed, effective_n_jobs, parallel_config
from threadpoolctl import threadpool_limits

from paretonet.replication import fingerprint
from paretonet.replication.experiment import Experiment, Measured

Task = tuple[int, Experiment, int]  # its number, and what to run with which seed
Finished = tuple[int, Measured]


def on_cores(tasks: list[Task], jobs: int) -> Iterator[Finished]:
    """BLAS gets one thread everywhere, since its sums depend on how they are split."""
    if len(tasks) == 1 or effective_n_jobs(jobs or -1) == 1:
        with threadpool_limits(1):
            yield from map(_compute, tasks)
    else:
        with parallel_config("loky", inner_max_num_threads=1):
            parallel = Parallel(jobs or -1, return_as="generator_unordered", max_nbytes=None)
        yield from parallel(map(delayed(_compute), tasks))


def connect(scheduler: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ImportError("a scheduler needs Dask: install paretonet with its `cluster` extra") from None
    try:
        return Client(scheduler, timeout=5, set_as_default=False)
    except (OSError, ValueError) as error:
        raise ConnectionError(f"no Dask scheduler answers at {scheduler}: {error}") from None


def on_cluster(tasks: list[Task], scheduler: str) -> Iterator[Finished]:
    with connect(scheduler) as client:
        from distributed import as_completed

        size = 1 + len(tasks) // 1000  # the scheduler spends about a millisecond on each batch
        batches = (tasks[start : start + size] for start in range(0, len(tasks), size))
        futures = (client.submit(_compute_remotely, batch, pure=False) for batch in batches)
        for future in as_completed(futures, loop=client.loop):
            yield from future.result()


def _compute(task: Task) -> Finished:
    number, experiment, seed = task
    try:
        return number, experiment.measured(seed)
    except Exception as error:
        error.add_note(f"in {type(experiment.method).__name__} on {experiment.problem_name}, seed {seed}")
        raise


def _compute_remotely(batch: list[Task]) -> list[Finished]:
    for experiment in {experiment for _, experiment, _ in batch}:
        if (
            fingerprint.digest((fingerprint.source(experiment.source), fingerprint.versions()))
            != experiment.code
        ):
            raise RuntimeError("a worker has another version of paretonet or of its numerical libraries")
        _limit_threads(experiment.code)
    return [_compute(task) for task in batch]


@cache
def _limit_threads(code: str) -> None:
    """Once for each body of code, since each may load another BLAS."""
    threadpool_limits(1)
