"""Measures of a set of objective vectors. Everything is minimised."""

import moocore
import numpy as np
from numpy.typing import ArrayLike

from paretonet.parts.arrays import Indices, Mask, Matrix, Vector, usable


def _finite_rows(name: str, F: ArrayLike) -> Matrix:
    F = np.asarray(F, dtype=float)
    if F.ndim != 2:
        raise ValueError(f"{name} must have a row a solution and a column an objective, not shape {F.shape}")
    if not np.isfinite(F).all():
        raise ValueError(f"row {np.argwhere(~np.isfinite(F))[0, 0]} of {name} is not finite")
    return F


def non_dominated(F: Matrix) -> Mask:
    """Which rows no other dominates. Equal rows all stay; penalised and NaN rows never do."""
    mask = usable(F)
    if mask.any():
        mask[mask] = moocore.is_nondominated(F[mask], keep_weakly=True)
    return mask


def hypervolume(F: ArrayLike, reference: ArrayLike) -> float:
    """The S-metric: the volume that the rows of F dominate, up to the reference point (Zitzler 1999).

    >>> hypervolume([[1, 2], [2, 1]], reference=[3, 3])
    3.0
    """
    if np.size(F) == 0:
        return 0.0
    F, reference = _finite_rows("F", F), np.asarray(reference, dtype=float)
    if reference.shape != F.shape[1:] or not np.isfinite(reference).all():
        raise ValueError(f"reference must be {F.shape[1]} finite numbers, one an objective, not {reference}")
    return float(moocore.hypervolume(F, ref=reference))


def running_hypervolume(F: Matrix, counts: Indices, reference: Vector) -> Vector:
    """The S-metric of the first n rows, for each n of the rising `counts`."""
    inside = np.all(reference > F, axis=1)
    front, volume, volumes = F[:0], 0.0, []
    for start, stop in zip([0, *counts[:-1]], counts, strict=True):
        if inside[start:stop].any():
            front = moocore.filter_dominated(np.concatenate([front, F[start:stop][inside[start:stop]]]))
            volume = moocore.hypervolume(front, ref=reference)
        volumes.append(volume)
    return np.array(volumes)


def s_star(with_network: ArrayLike, without: ArrayLike) -> Vector:
    """The difference as a share of the network method's value (Gaspar-Cunha and Vieira, eq. 18).

    NaN where that value is zero.

    >>> float(s_star(0.8, 0.6).round(2))
    0.25
    """
    with_network = np.asarray(with_network, dtype=float)
    return (with_network - np.asarray(without)) / np.where(with_network == 0, np.nan, with_network)


def rni(F_a: ArrayLike, F_b: ArrayLike) -> float:
    """The share of the two sets' joint front that comes from the first (Kobayashi et al., section 5.1).

    A point repeated within a set counts once, and a point in both counts for both.

    >>> rni([[0, 3], [1, 1], [3, 0]], [[2, 2], [0.5, 2]])
    0.75
    """
    a, b = (np.unique(_finite_rows(name, F), axis=0) for name, F in (("F_a", F_a), ("F_b", F_b)))
    if a.shape[1] != b.shape[1] or len(a) + len(b) == 0:
        raise ValueError(f"RNI needs points with the same objectives, not shapes {a.shape} and {b.shape}")
    joint = non_dominated(np.vstack([a, b]))
    return float(joint[: len(a)].sum() / joint.sum())
