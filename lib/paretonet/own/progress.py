"""The progress bar of a user's problem."""

import sys
import time
from collections.abc import Callable

import numpy as np
from tqdm import tqdm

from paretonet.own.problem import Row
from paretonet.own.runs import Runs


class Progress:
    def __init__(self, runs: Runs, budget: int | None, shown: bool) -> None:
        self.runs, self.budget, self._next_look = runs, budget, 0.0
        total = budget and max(budget, runs.count)
        stream = sys.stdout if "ipykernel" in sys.modules else None  # Jupyter shows stderr as an alarm
        self._bar = tqdm(total=total, initial=runs.count, unit="run", file=stream, disable=not shown)

    def following(self, record: Callable[[Row], None]) -> Callable[[Row], None]:
        def record_and_show(row: Row) -> None:
            record(row)
            self._show()

        return record_and_show

    def _show(self) -> None:
        runs, now = self.runs, time.monotonic()
        if self._bar.disable or now < self._next_look:
            return
        [volume] = runs.hypervolumes(np.array([runs.count]), runs.reference())
        left = f"{max(self.budget - runs.count, 0)} left, " if self.budget else ""
        self._bar.n = runs.count
        self._bar.set_postfix_str(
            f"{left}{len(runs.having('failed', 'timeout'))} failed, hypervolume {volume:.4g}"
        )
        self._next_look = now + max(0.1, 20 * (time.monotonic() - now))  # at most a twentieth of the time

    def close(self) -> None:
        self._next_look = 0.0
        self._show()
        self._bar.close()
