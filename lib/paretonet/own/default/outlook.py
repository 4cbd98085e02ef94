"""What the models expect of any point, and the climb to where they expect most."""

from dataclasses import dataclass, replace

import numpy as np

from paretonet.own.default.forward import Forward
from paretonet.own.default.gain import log_chance, log_gain, open_boxes
from paretonet.parts.arrays import Matrix, Vector


@dataclass
class Outlook:
    objectives: list[Forward]
    limits: list[Forward]  # of outputs that must be at most 0: the constraints, and failure
    front: Matrix  # empty while nothing is feasible, when feasibility is all that counts
    reference: Vector
    doubt: float  # multiplies the objectives' predicted deviations

    def __post_init__(self) -> None:
        self.boxes = open_boxes(self.front, self.reference)

    def score(self, X: Matrix, with_slopes: bool = False) -> tuple[Vector, Matrix]:
        """The log of expected gain times the chance of being feasible, and its slopes by the variables."""
        score, slopes = np.zeros(len(X)), np.zeros(X.shape)
        if len(self.front):
            predictions = [model.predict(X) for model in self.objectives]
            mean = np.column_stack([prediction.mean for prediction in predictions])
            deviation = np.column_stack([prediction.deviation for prediction in predictions])
            gain = log_gain(mean, self.doubt * deviation, self.boxes).T
            score += gain[0]
            for k, prediction in enumerate(predictions if with_slopes else []):
                slopes += prediction.slopes(gain[1 + k], self.doubt * gain[1 + len(predictions) + k])
        for model in self.limits:
            prediction = model.predict(X)
            chance, by_mean, by_deviation = log_chance(prediction.mean, prediction.deviation)
            score += chance
            if with_slopes:
                slopes += prediction.slopes(by_mean, by_deviation)
        return score, slopes

    def climb(self, X: Matrix, steps: int, reach: float) -> Matrix:
        """The best point on each row's way uphill, by Rprop, which heeds only the signs of the slopes."""
        lower, upper = np.maximum(X - reach, 0), np.minimum(X + reach, 1)
        best, best_score = X.copy(), np.full(len(X), -np.inf)
        stride, last = np.full(X.shape, 0.02), np.zeros(X.shape)
        for _ in range(steps):
            score, slopes = self.score(X, with_slopes=True)
            better = score > best_score
            best[better], best_score[better] = X[better], score[better]
            turn = np.sign(slopes) * last
            stride *= np.where(turn > 0, 1.5, np.where(turn < 0, 0.4, 1))
            last = np.where(turn < 0, 0, np.sign(slopes))
            X = np.clip(X + np.minimum(stride, 0.3, out=stride) * np.sign(slopes), lower, upper)
        return best

    def believing(self, X: Matrix) -> "Outlook":
        """As if X had come out as predicted, so that the rest of a batch goes elsewhere."""
        front = self.front
        if len(front):
            front = np.vstack([front, np.column_stack([model.predict(X).mean for model in self.objectives])])
        objectives, limits = (
            [model.believing(X) for model in kind] for kind in (self.objectives, self.limits)
        )
        return replace(self, objectives=objectives, limits=limits, front=front)
