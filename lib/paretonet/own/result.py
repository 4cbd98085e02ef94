"""What the runs of a user's problem found."""

from functools import cached_property

import numpy as np
import pandas as pd

from paretonet.driver.result import Result
from paretonet.methods.search import Method, Run
from paretonet.own.runs import Runs
from paretonet.parts.arrays import Indices, Vector


class OwnResult(Result):
    """`message` says why the search ended early or has no front; `skipped` lists unusable earlier rows."""

    ledger: Runs

    def __init__(self, method: Method, run: Run, runs: Runs, seed: int, skipped: list[str], ending: str = ""):
        super().__init__(method, run, runs)
        self.seed, self.skipped = seed, skipped
        remarks = [ending]
        if len(runs.place) >= runs.problem.size:
            remarks.append(f"All {len(runs.place):,} points that the variables allow have been tried.")
        if self.front.empty and len(runs.having("asked")) < len(runs.rows):
            remarks.append("No run succeeded; see history['reason']." if self.nearest is None else
                           "No run is within the limits; result.nearest is the closest.")  # fmt: skip
        self.message = " ".join(filter(None, remarks))

    @cached_property
    def nearest(self) -> pd.Series | None:
        """While the front is empty, the run that breaks the limits least."""
        succeeded = self.ledger.having("ok")
        if not succeeded or not self.front.empty:
            return None
        return self.history.iloc[succeeded[self.ledger.scores[succeeded, 0].argmin()]]

    @cached_property
    def reference(self) -> Vector:
        return self.ledger.reference()

    def s_metric(self, counts: Indices, reference: Vector | None = None) -> Vector:
        """The hypervolume of the earlier runs and the first n of the others, for each n of `counts`."""
        return self.ledger.hypervolumes(
            np.asarray(counts), self.reference if reference is None else reference
        )

    def summary(self) -> dict[str, str]:
        tallies = {
            "earlier runs": len(self.history) - self.evaluations,
            "earlier rows left out": len(self.skipped),
            "failed": len(self.ledger.having("failed")),
            "timed out": len(self.ledger.having("timeout")),
            "awaited": len(self.ledger.having("asked")),
            "outside the limits": len(self.ledger.having("ok")) - self.history["feasible"].sum(),
        }
        facts = super().summary() | {name: f"{count:,}" for name, count in tallies.items() if count}
        return facts | {"seed": str(self.seed)} | ({"note": self.message} if self.message else {})
