"""What the models expect of any point, and the climb to where they expect most."""

from dataclasses import dataclass

import numpy as np

from paretonet.own.default.forward import Forward
from paretonet.own.default.gain import log_chance, log_gain, open_boxes
from paretonet.parts.arrays import Matrix, Vector


@dataclass
class Outlook:
    """Objectives are scaled so that the front spans about 0 to 1."""

    objectives: list[Forward]
    limits: list[Forward]  # of outputs that must be at most 0: the constraints, and failure
    powers: list[int]  # to which the chance of keeping each limit is raised
    front: Matrix  # empty while nothing is feasible, when feasibility is all that counts
    floor: Vector  # values that the objectives seem unable to pass, or minus infinity
    worst: Vector

    def aim(self, wide: bool, doubt: float) -> None:
        """Count gains near the front or anywhere, with the predicted deviations multiplied by `doubt`."""
        low, high = (-2.0, np.maximum(self.worst, 2)) if wide else (-0.1, np.full_like(self.worst, 1.1))
        self.doubt, self.boxes = doubt, open_boxes(self.front, np.maximum(self.floor, low), high)
        # The models predict warped values, so the boxes are warped too, and weighted to undo their growth.
        self.density = np.ones(self.boxes.shape[2])
        for k, model in enumerate(self.objectives):
            self.density /= model.warp(np.maximum(self.boxes[:, k], 0).mean(axis=0))[1]
            self.boxes[:, k] = model.warp(self.boxes[:, k])[0]
        self.zeros = [model.warp(np.zeros(1))[0] for model in self.limits]

    def score(self, X: Matrix, with_slopes: bool = False) -> tuple[Vector, Matrix]:
        """The log of expected gain times the chance of being feasible, and its slopes by the variables."""
        score, slopes = np.zeros(len(X)), np.zeros(X.shape)
        if len(self.front):
            predictions = [model.predict(X) for model in self.objectives]
            mean = np.column_stack([prediction.mean for prediction in predictions])
            deviation = np.column_stack([prediction.deviation for prediction in predictions])
            gain = log_gain(mean, self.doubt * deviation, self.boxes, self.density).T
            score += gain[0]
            for k, prediction in enumerate(predictions if with_slopes else []):
                slopes += prediction.slopes(gain[1 + k], self.doubt * gain[1 + len(predictions) + k])
        for model, zero, power in zip(self.limits, self.zeros, self.powers, strict=True):
            prediction = model.predict(X)
            chance, by_mean, by_deviation = log_chance(prediction.mean - zero, prediction.deviation)
            score += power * chance
            if with_slopes:
                slopes += power * prediction.slopes(by_mean, by_deviation)
        return score, slopes

    def climb(self, X: Matrix, steps: int) -> Matrix:
        """The best point on each row's way uphill, by Rprop, which heeds only the signs of the slopes."""
        best, best_score = X.copy(), np.full(len(X), -np.inf)
        stride, last = np.full(X.shape, 0.02), np.zeros(X.shape)
        for _ in range(steps):
            score, slopes = self.score(X, with_slopes=True)
            better = score > best_score
            best[better], best_score[better] = X[better], score[better]
            turn = np.sign(slopes) * last
            stride = np.minimum(stride * np.where(turn > 0, 1.5, np.where(turn < 0, 0.4, 1)), 0.3)
            last = np.where(turn < 0, 0, np.sign(slopes))
            X = np.clip(X + stride * np.sign(slopes), 0, 1)
        return best

    def believe(self, X: Matrix) -> None:
        """Go on as if the one row of X had come out as predicted, so that the rest of a batch differs."""
        F = np.column_stack([model.believe(X) for model in self.objectives])
        G = np.array([model.believe(X) for model in self.limits])
        if len(self.front) and (G <= 0).all():
            self.front = np.vstack([self.front, F])
