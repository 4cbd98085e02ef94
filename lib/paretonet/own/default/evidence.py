"""Every result so far, and the models that are made from it."""

import numpy as np

from paretonet.methods.search import Outcome
from paretonet.own.default.forward import T, Forward, tune
from paretonet.own.default.outlook import Outlook
from paretonet.parts.arrays import Indices, Matrix, Vector, usable
from paretonet.parts.dominance import crowded_order
from paretonet.parts.indicators import non_dominated

MOST_ROWS = 256  # a model's cost grows with the cube of its rows


class Evidence:
    def __init__(self, variables: int, objectives: int) -> None:
        self.X, self.F, self.G = np.empty((0, variables)), np.empty((0, objectives)), np.empty((0, 0))
        self.seen: set[bytes] = set()
        self.settings: dict[str, Vector] = {}
        self.tuned_at, self.tunings = 0, 0

    def add(self, outcome: Outcome) -> None:
        G = np.empty((len(outcome.X), 0)) if outcome.G is None else outcome.G
        self.G = np.vstack([self.G, G]) if len(self.X) else G
        self.X, self.F = np.vstack([self.X, outcome.X]), np.vstack([self.F, outcome.F])
        self.seen.update(map(self.key, outcome.X))

    @staticmethod
    def key(x: Vector) -> bytes:
        return (x.round(7) + 0.0).tobytes()

    def survey(self, margin: float, doubt: float, wide: bool) -> tuple[Outlook, Matrix, Matrix]:
        """The outlook, and the best points with their scaled objectives."""
        scores = Outcome(self.X, self.F, self.G).scores()
        order, worked = crowded_order(scores), np.isfinite(self.F).all(axis=1)
        on_front = non_dominated(scores)
        rows = self._training_rows(order)
        known = rows[worked[rows]]
        F = self.F
        top = F[on_front] if on_front.any() else F[worked]
        ideal, nadir = top.min(axis=0), top.max(axis=0)
        spread = F[worked].std(axis=0)
        spread[spread == 0] = 1
        if len(top) > 2:
            S = (top - ideal) / np.maximum(nadir - ideal, 1e-3 * spread)
            nadir = top[non_dominated(S + T.get("al", 0.01) * S.sum(axis=1, keepdims=True))].max(axis=0)
        span = np.maximum(nadir - ideal, (1.0 if wide else T.get("ms", 0.1)) * spread)
        F = (F - ideal) / span

        due = len(self.X) >= self.tuned_at + max(2, min(len(self.X) // T.get("ev", 10), 100))
        if due:
            self.tuned_at, self.tunings = len(self.X), self.tunings + 1
        objectives = [self._model(f"f{k}", known, f[known], due) for k, f in enumerate(F.T)]
        limits = [
            self._model(f"g{k}", known, g[known], due) for k, g in enumerate(self.G.T) if (g[known] > 0).any()
        ]
        if not worked[rows].all():
            limits.append(self._model("failure", rows, np.where(worked[rows], -1.0, 1.0), due))
        front = F[on_front]
        best = order[: max(on_front.sum(), 5)]
        best = best[worked[best]]
        return (
            Outlook(objectives, limits, front, np.full(F.shape[1], 1 + margin), doubt),
            self.X[best],
            F[best],
        )

    def _training_rows(self, order: Indices) -> Indices:
        """The newest rows, some from all through the run, and the best."""
        count, share = len(order), MOST_ROWS // 4
        rows = np.concatenate([np.arange(count)[-share:], np.arange(0, count, count // share + 1), order])
        return np.sort(rows[np.sort(np.unique(rows, return_index=True)[1])][:MOST_ROWS])

    def _model(self, name: str, rows: Indices, y: Vector, due: bool) -> Forward:
        if due or name not in self.settings:
            self.settings[name] = tune(self.X[rows], y, self.settings.get(name), self.tunings % 4 == 0)
        return Forward(self.X[rows], y, self.settings[name])
