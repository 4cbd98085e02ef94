"""Method B: local search by an inverse network (Gaspar-Cunha and Vieira, section 4.2)."""

from dataclasses import dataclass, field
from typing import Any

import numpy as np

from paretonet.methods.rpsgae import RPSGAe
from paretonet.methods.search import Run, Scoring, Search
from paretonet.parts.arrays import Matrix, Vector, usable
from paretonet.parts.checks import check_choice, check_number
from paretonet.parts.dominance import front_numbers
from paretonet.parts.network import Network, check_regressor
from paretonet.parts.surrogates import extent_of, invert, span_of, unit_box, widened
from paretonet.parts.variation import representable


def displaced_targets(extremes: Matrix, others: Matrix, step: Vector) -> Matrix:
    """Equations 9 and 10. `step` is ΔC, pointing toward improvement.

    Row i of `extremes` is the end of the front that is worst in criterion i, so that c widens the front.
    """
    own = np.diag(step)
    a, b, c = extremes + step, extremes + step - own, extremes + step - 2 * own
    return np.concatenate([a, b, c, others + step])


@dataclass(frozen=True, kw_only=True)
class MethodB:
    delta: float = 0.35  # ΔC, on criteria scaled to [0, 1]; the paper finds 0.3 to 0.4 best
    ga: RPSGAe = field(default_factory=RPSGAe)
    # Left open by the paper, and chosen in notebooks/02_calibration. `network` may be any regressor.
    network: Any = field(default_factory=lambda: Network(learning_rate=0.2, momentum=0.25, beta=1.0))
    share: float = 0.1  # of the population, as starting points beside the extremes
    scaling: str = "known"  # of the criteria: by their known range, or the "population"'s
    inputs: str = "standardised"  # by equation 17, or left as "scaled"
    outputs: str = "box"  # the variables' range that the network spans: their bounds, or the "population"'s
    margin: float = 0.1  # that range is [margin, 1 - margin] of the sigmoid; proposals are clipped to the box

    def __post_init__(self) -> None:
        check_number("delta", self.delta, 0)
        if not isinstance(self.ga, RPSGAe):
            raise TypeError(f"ga must be a pn.RPSGAe, not {self.ga!r}")
        check_regressor(self.network)
        check_number("share", self.share, 0, 0.5)
        check_choice("scaling", self.scaling, ("known", "population"))
        check_choice("inputs", self.inputs, ("standardised", "scaled"))
        check_number("margin", self.margin, 0, 0.49)
        check_choice("outputs", self.outputs, ("population", "box"))

    def search(self, run: Run) -> Search:
        def score(X: Matrix) -> Scoring:
            note, parents = run.notes[-1], run.notes[-2] if len(run.notes) > 1 else None
            if parents is None or parents.X is None or parents.F is None or usable(parents.F).sum() < 2:
                return (yield from run.evaluate(X))
            rows = usable(parents.F)
            note.targets, proposed = self._local_search(run, parents.X[rows], parents.F[rows])
            bred = len(X) - len(proposed)
            X[bred:] = proposed  # the rows are in random order, so random offspring give way
            F = yield from run.evaluate(X, ["offspring"] * bred + ["network"] * len(proposed))
            note.landed = F[bred:]
            return F

        yield from self.ga.search(run, score)

    def _local_search(self, run: Run, X: Matrix, F: Matrix) -> tuple[Matrix, Matrix]:
        """Targets beyond the front of the last generation, and the variables that the network gives them."""
        criteria = run.extent if self.scaling == "known" and run.extent is not None else extent_of(F)
        front = self.ga.order(F)[: (front_numbers(F) == 0).sum()]
        extremes = front[F[front].argmax(axis=0)]
        others = front[(front[:, None] != extremes).all(axis=1)][: round(self.share * self.ga.population)]
        targets = displaced_targets(F[extremes], F[others], -self.delta * span_of(criteria))
        room = self.ga.population // 2
        if len(targets) > room:  # a small population must still have offspring
            targets = run.network_rng.permutation(targets)[:room]
        if self.inputs == "standardised":
            criteria = F.mean(axis=0) + np.outer([0, 1], F.std(axis=0))
        variables = extent_of(X) if self.outputs == "population" else unit_box(run.variables)
        proposed = invert(
            self.network, F, X, targets, criteria, widened(variables, self.margin), run.network_rng
        )
        return targets, representable(proposed, self.ga.coding)
