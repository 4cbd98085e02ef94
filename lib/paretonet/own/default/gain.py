"""The expected gain in hypervolume, over the boxes that make up what the front does not yet dominate.

A prediction's error is taken to follow Student's t with 4 degrees of freedom. Its heavy tails forgive a
model that is too sure of itself, and its integrals need only a square root.
"""

import numpy as np
from numba import njit

from paretonet.parts.arrays import Matrix, Vector

MOST_BOXES = 400  # their number explodes with the objectives, so the smallest are dropped


@njit(cache=True)
def open_boxes(front: Matrix, floor: Vector, reference: Vector) -> Matrix:
    """Disjoint boxes below the reference that no row dominates, as (lower or upper, objective, box)."""
    objectives = len(reference)
    boxes = np.empty((2 * MOST_BOXES * (objectives + 1), 2, objectives))
    boxes[0, 0], boxes[0, 1], count = floor, reference, 1
    for point in front[np.argsort(front[:, 0])]:
        for b in range(count - 1, -1, -1):
            cut = True
            for k in range(objectives):
                cut &= point[k] < boxes[b, 1, k]
            if not cut:
                continue
            for k in range(objectives):
                if boxes[b, 0, k] < point[k]:
                    boxes[count] = boxes[b]
                    boxes[count, 1, k] = boxes[b, 0, k] = point[k]
                    count += 1
            count -= 1
            boxes[b] = boxes[count]
        if count > 2 * MOST_BOXES:
            sides = boxes[:count, 1] - np.maximum(boxes[:count, 0], -0.1)
            largest = np.argsort(-np.log(np.maximum(sides, 1e-12)).sum(axis=1))[:MOST_BOXES]
            boxes[:MOST_BOXES], count = boxes[largest], MOST_BOXES
    return boxes[:count].transpose(1, 2, 0).copy()


@njit(cache=True, fastmath=True, error_model="numpy", inline="always")
def _below(margin: float, scale: float) -> tuple[float, float, float]:
    """E max(margin - error, 0), and its slopes by the margin (a probability) and by the scale."""
    root = np.sqrt(margin * margin + 4 * scale * scale)
    inverse = 1 / root
    ahead = root + margin if margin > 0 else 4 * scale * scale / (root - margin)
    expected = ahead * ahead * inverse / 4
    return expected, expected * (2 * root - margin) * inverse * inverse, 4 * (scale * inverse) ** 3


@njit(cache=True, fastmath=True, error_model="numpy")
def log_gain(mean: Matrix, scale: Matrix, boxes: Matrix, density: Vector) -> Matrix:
    """For each prediction, the log of the expected gain (column 0), then its slopes by means and scales."""
    objectives, count = boxes.shape[1:]
    scores = np.zeros((len(mean), 1 + 2 * objectives))
    by_mean, by_scale = np.empty((objectives, count)), np.empty((objectives, count))
    volume = np.empty(count)
    for a in range(len(mean)):
        volume[:] = density
        for k in range(objectives):
            centre, width = mean[a, k], scale[a, k]
            for b in range(count):
                low, high = _below(boxes[0, k, b] - centre, width), _below(boxes[1, k, b] - centre, width)
                side = max(high[0] - low[0], 1e-30)
                volume[b] *= side
                by_mean[k, b], by_scale[k, b] = (low[1] - high[1]) / side, (high[2] - low[2]) / side
        total = volume.sum() + 1e-300
        scores[a, 0] = np.log(total)
        for k in range(objectives):
            scores[a, 1 + k] = (by_mean[k] * volume).sum() / total
            scores[a, 1 + objectives + k] = (by_scale[k] * volume).sum() / total
    return scores


def log_chance(mean: Vector, scale: Vector) -> tuple[Vector, Vector, Vector]:
    """The log of the probability that an output is at most 0, and its slopes by the mean and the scale."""
    z = np.clip(-mean / scale, -1e5, 1e5)
    root = np.sqrt(z * z + 4)
    chance = (root + z) ** 2 * (2 * root - z) / (4 * root**3)
    by_z = 12 / root**5 / chance
    return np.log(chance), -by_z / scale, -by_z * z / scale
