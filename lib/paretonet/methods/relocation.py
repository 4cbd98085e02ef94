"""NSGA-II with relocation by an inverse network (Kobayashi et al., sections 3 and 4)."""

import math
from dataclasses import dataclass, field
from typing import Any

import numpy as np

from paretonet.methods.nsga2 import NSGA2
from paretonet.methods.search import Run, Search
from paretonet.parts.arrays import Matrix, usable
from paretonet.parts.checks import check_choice, check_number, check_whole
from paretonet.parts.dominance import front_numbers
from paretonet.parts.network import Network, check_regressor
from paretonet.parts.surrogates import extent_of, invert, unit_box, widened
from paretonet.parts.variation import representable

TABLE_2 = NSGA2(population=6, generations=60, archive=10, coding="gray", crossover=1.0)


def even_targets(front: Matrix, count: int) -> Matrix:
    """Points on the broken line through a front, evenly spaced in f1 between its ends (steps 2-1, 2-3).

    If the front is one point, so are all the targets.
    """
    f1, f2 = front[front[:, 0].argsort()].T
    spaced = f1[0] + (f1[-1] - f1[0]) * np.arange(1, count + 1) / (count + 1)
    return np.column_stack([spaced, np.interp(spaced, f1, f2)])


@dataclass(frozen=True, kw_only=True)
class Relocation:
    applications: int = 2  # N in the paper; each costs population - 2 evaluations
    ga: NSGA2 = TABLE_2
    training: str = "front"  # or the whole "archive", which section 2.3 rejects
    # Left open by the paper, or stated in two ways, and chosen in notebooks/03_calibration_relocation.
    network: Any = field(
        default_factory=lambda: Network(learning_rate=0.3, momentum=0.6, epochs=1000, beta=1.0)
    )
    schedule: str = "between"  # generations 20 and 40 of 60 (section 5.2), or "closing": 30 and 60 (step 1)
    inputs: str = "data"  # the objectives' range in the training data becomes [0, 1], or they stay "raw"
    outputs: str = "box"  # the range of variables that the network spans: their bounds, or the "data"'s
    margin: float = 0.2  # that range maps to [margin, 1 - margin], so a sigmoid can reach and pass its ends
    interior: str = "kept"  # the front's inner members compete in step 2-6, or are "removed" in step 2-3

    def __post_init__(self) -> None:
        if not isinstance(self.ga, NSGA2):
            raise TypeError(f"ga must be a pn.NSGA2, not {self.ga!r}")
        check_whole("population", self.ga.population, 3)
        check_whole("applications", self.applications, 0, self.ga.generations)
        check_choice("training", self.training, ("front", "archive"))
        check_regressor(self.network)
        check_choice("schedule", self.schedule, ("between", "closing"))
        check_choice("inputs", self.inputs, ("data", "raw"))
        check_choice("outputs", self.outputs, ("data", "box"))
        check_number("margin", self.margin, 0, 0.49)
        check_choice("interior", self.interior, ("kept", "removed"))

    def search(self, run: Run) -> Search:
        if run.objectives != 2:
            raise ValueError(
                f"Relocation is defined for two objectives, and this problem has {run.objectives}"
            )
        t_max, parts = self.ga.generations, self.applications + (self.schedule == "between")
        due = {math.ceil(i * t_max / parts) for i in range(1, self.applications + 1)}

        def after_generation(generation: int) -> Search:
            if (generation - 1) % t_max + 1 in due:  # step 1; a budget beyond t_max repeats the schedule
                yield from self.relocate(run)

        yield from self.ga.search(run, after_generation)

    def relocate(self, run: Run) -> Search:
        assert run.archive is not None
        X, F = run.archive
        front = (front_numbers(F) == 0) & usable(F)
        if not front.any():
            return
        note = run.notes[-1]
        note.targets = even_targets(F[front], self.ga.population - 2)  # steps 2-1 and 2-3
        rows = front if self.training == "front" else usable(F)
        proposed = self.propose(X[rows], F[rows], note.targets, run.network_rng)  # steps 2-2 and 2-4
        note.landed = yield from run.evaluate(proposed, "network")  # step 2-5
        if self.interior == "removed":
            front[np.flatnonzero(front)[F[front].argmin(axis=0)]] = False
            run.archive = X[~front], F[~front]
        self.ga.update_archive(run, proposed, note.landed)  # step 2-6

    def propose(self, X: Matrix, F: Matrix, targets: Matrix, rng: np.random.Generator) -> Matrix:
        """The variables that a network trained from F to X gives for the targets, clipped to the box."""
        criteria = extent_of(F) if self.inputs == "data" else unit_box(2)
        variables = widened(extent_of(X) if self.outputs == "data" else unit_box(X.shape[1]), self.margin)
        return representable(invert(self.network, F, X, targets, criteria, variables, rng), self.ga.coding)
