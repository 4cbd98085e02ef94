"""Every result so far, and the models that are made from it."""

import numpy as np

from paretonet.methods.search import Outcome
from paretonet.own.default.forward import Forward, tune
from paretonet.own.default.outlook import Outlook
from paretonet.parts.arrays import Indices, Mask, Matrix, Vector
from paretonet.parts.dominance import crowded_order
from paretonet.parts.indicators import non_dominated

MOST_ROWS = 256  # a model's cost grows with the cube of its rows
RISK, CAUTION = 0.1, 4  # the accepted rise in the rate of failure; the power of the chance of success


class Evidence:
    def __init__(self, variables: int, objectives: int) -> None:
        self.X, self.F, self.G = np.empty((0, variables)), np.empty((0, objectives)), np.empty((0, 0))
        self._settings: dict[str, Vector] = {}
        self._next_tuning, self._tunings = 0, 0

    def add(self, outcome: Outcome) -> None:
        G = np.empty((len(outcome.X), 0)) if outcome.G is None else outcome.G
        self.G = np.vstack([self.G, G]) if len(self.X) else G
        self.X, self.F = np.vstack([self.X, outcome.X]), np.vstack([self.F, outcome.F])

    @property
    def worked(self) -> Mask:
        return np.all(np.isfinite(self.F), axis=1)

    def advances(self, count: int) -> Vector:
        """How far each of the last `count` rows lies beyond the front before them; negative if behind."""
        scores = Outcome(self.X, self.F, self.G).scores()
        front, new = scores[:-count][non_dominated(scores[:-count])], scores[-count:, None]
        if not len(front):
            return np.zeros(count)
        return ((front - new) / self.span).max(axis=2).min(axis=1)

    def survey(self) -> tuple[Outlook, Matrix, Matrix]:
        """What the models now expect, and the best points with their scaled objectives."""
        scores, worked = Outcome(self.X, self.F, self.G).scores(), self.worked
        order, on_front = crowded_order(scores), non_dominated(scores)
        ideal, self.span = _frame(self.F[on_front if on_front.any() else worked], self.F[worked])
        F = (self.F - ideal) / self.span
        # An objective that has come out at its least value several times probably cannot go lower.
        least, worst = F[worked].min(axis=0), F[worked].max(axis=0)
        floor = np.where((F[worked] < least + 1e-9).sum(axis=0) > 2, least - 1e-3, -np.inf)

        rows = _training_rows(order)
        known = rows[worked[rows]]
        data = {f"f{k}": (known, f[known]) for k, f in enumerate(F.T)}
        data |= {f"g{k}": (known, g[known]) for k, g in enumerate(self.G.T) if (g[known] > 0).any()}
        if len(known) < len(rows):
            data["failure"] = rows, 1.0 - worked[rows]
        models = self._models(data)
        objectives, limits = models[: F.shape[1]], models[F.shape[1] :]
        # With noise, a lucky result would otherwise hold its part of the front for ever.
        F[known] = np.column_stack([model.smoothed() for model in objectives])
        if "failure" in data:
            # Failures that strike anywhere raise the rate at good points too, and cannot be steered round.
            limits[-1].least -= np.median(limits[-1].smoothed()[worked[rows]]) + RISK
            for model in objectives:  # else its doubt about a place that fails would never shrink
                model.believe(self.X[rows[~worked[rows]]])
        best = order[: max(on_front.sum(), 5)]
        best = best[worked[best]]
        powers = [CAUTION if name == "failure" else 1 for name in data][len(objectives) :]
        return Outlook(objectives, limits, powers, F[on_front], floor, worst), self.X[best], F[best]

    def _models(self, data: dict[str, tuple[Indices, Vector]]) -> list[Forward]:
        """Tuning is the dear part, so it waits until the results have grown by a tenth."""
        due = len(self.X) >= self._next_tuning
        if due:
            self._next_tuning = len(self.X) + int(np.clip(len(self.X) // 10, 2, 100))
            self._tunings += 1
        for name, (rows, y) in data.items():
            if due or name not in self._settings:
                self._settings[name] = tune(self.X[rows], y, self._settings.get(name), self._tunings % 4 == 0)
        return [Forward(self.X[rows], y, self._settings[name]) for name, (rows, y) in data.items()]


def _frame(front: Matrix, F: Matrix) -> tuple[Vector, Vector]:
    """The front's least values and its extent, without ends that pay a hundredfold for their lead."""
    ideal, spread = front.min(axis=0), np.where(np.ptp(F, axis=0) > 0, F.std(axis=0), 1)
    scaled = (front - ideal) / np.maximum(np.ptp(front, axis=0), 1e-3 * spread)
    sensible = non_dominated(scaled + 0.01 * scaled.sum(axis=1, keepdims=True))
    return ideal, np.maximum(front[sensible].max(axis=0) - ideal, 0.1 * spread)


def _training_rows(order: Indices) -> Indices:
    """The newest rows, some from all through the run, and the best."""
    count, share = len(order), MOST_ROWS // 4
    rows = np.concatenate([np.arange(count)[-share:], np.arange(0, count, count // share + 1), order])
    return np.sort(rows[np.sort(np.unique(rows, return_index=True)[1])][:MOST_ROWS])
