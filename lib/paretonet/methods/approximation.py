"""What methods A1 and A2 share: training on exact generations, and a spell of predicted ones."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from paretonet.methods.rpsgae import RPSGAe
from paretonet.methods.search import Run
from paretonet.parts.arrays import Matrix, usable
from paretonet.parts.checks import check_choice
from paretonet.parts.network import Network, check_regressor
from paretonet.parts.surrogates import ForwardModel, approximation_error, extent_of, span_of


@dataclass(frozen=True, kw_only=True)
class Approximating:
    """Settings of both methods. The paper leaves the last five open. `network` may be any regressor."""

    ga: RPSGAe = field(default_factory=RPSGAe)
    network: Any = field(default_factory=lambda: Network(learning_rate=0.2, momentum=0.2, beta=1.0))
    memory: str = "recent"  # train on the last p exact generations, or on "all"
    weights: str = "fresh"  # each training starts from scratch, or from the weights "carried" over
    scaling: str = "known"  # [0, 1] is the objectives' known range, or the "training" set's
    error_scale: str = "known"  # equation 7 is a share of either range, or is on the "network"'s own scale
    predictions: str = "dropped"  # from the external population when a spell ends, or "kept"

    def __post_init__(self) -> None:
        if not isinstance(self.ga, RPSGAe):
            raise TypeError(f"ga must be a pn.RPSGAe, not {self.ga!r}")
        check_regressor(self.network)
        check_choice("memory", self.memory, ("recent", "all"))
        check_choice("weights", self.weights, ("fresh", "carried"))
        check_choice("scaling", self.scaling, ("known", "training"))
        check_choice("error_scale", self.error_scale, ("known", "training", "network"))
        check_choice("predictions", self.predictions, ("dropped", "kept"))


class Approximation:
    """The state of one run: the exact results to learn from, and the model while a spell lasts."""

    def __init__(self, settings: Approximating, run: Run) -> None:
        self.settings, self.run = settings, run
        self.model: ForwardModel | None = None
        self._carried: ForwardModel | None = None
        self.known: list[tuple[Matrix, Matrix]] = []

    def start_spell(self, generations: int) -> None:
        """Trains on the better half of so many generations' exact results (section 4.1), if any."""
        settings, run = self.settings, self.run
        first = -generations * settings.ga.population if settings.memory == "recent" else 0
        X, F = (np.concatenate(arrays)[first:] for arrays in zip(*self._latest(-first), strict=True))
        X, F = X[usable(F)], F[usable(F)]
        if len(F) < 4:
            return
        better = settings.ga.order(F)[: len(F) // 2]
        X, F = X[better], F[better]
        self._extents = {
            "training": extent_of(F),
            "known": extent_of(F) if run.extent is None else run.extent,
        }
        extent = self._extents[settings.scaling]
        self.model = ForwardModel(settings.network, X, F, extent, run.network_rng, self._carried)
        self._carried = self.model if settings.weights == "carried" else None
        self._exact_archive = run.archive

    def _latest(self, rows: int) -> list[tuple[Matrix, Matrix]]:
        """The last batches of results that hold so many rows; all of them for 0."""
        count = 0
        for batches, (X, _) in enumerate(reversed(self.known), start=1):
            count += len(X)
            if count >= rows > 0:
                return self.known[-batches:]
        return self.known

    def end_spell(self) -> None:
        if self.model and self.settings.predictions == "dropped":
            self.run.archive = self._exact_archive
        self.model = None

    def close(self) -> None:
        """Leaves exact values only in the final archive."""
        self.end_spell()
        if self.known and self.run.archive is not None and self.settings.predictions == "kept":
            X, F = self.run.archive
            exact = np.isin(F, np.concatenate([F for _, F in self.known])).all(axis=1)
            self.run.archive = X[exact], F[exact]

    def note_error(self, predicted: Matrix, exact: Matrix) -> float:
        """Equation 7. Infinite if no exact value is usable."""
        assert self.model
        rows, scale = usable(exact), self.settings.error_scale
        scaled = self.model.scaled if scale == "network" else lambda F: F / span_of(self._extents[scale])
        error = approximation_error(scaled(predicted[rows]), scaled(exact[rows])) if rows.any() else np.inf
        self.run.notes[-1].network_error = error
        return error
