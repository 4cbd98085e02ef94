"""The forward model: a Gaussian process for one output (Rasmussen and Williams 2006, chapters 2 and 5)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize
from scipy.special import expit

from paretonet.own.default.kernel import covariance, slopes_by_position, slopes_by_setting, stretch
from paretonet.parts.arrays import Matrix, Vector

T: dict[str, float] = {}


class Prediction(NamedTuple):
    mean: Vector
    deviation: Vector
    slopes: Callable[[Vector, Vector], Matrix]  # a score's slopes by mean and deviation -> by the variables


def _unpack(settings: Vector) -> tuple[Vector, Vector, float]:
    """Each variable's rate and weight, and the noise as a share of the variance."""
    log_rate, logit_weight = settings[:-1].reshape(2, -1)
    return np.exp(log_rate), expit(logit_weight), np.exp(settings[-1])


def _whitener(K: Matrix, noise: float | Vector) -> Matrix:
    """The inverse of the Cholesky factor of K with noise on its diagonal."""
    noisy = K.copy()
    noisy.flat[:: len(K) + 1] += noise
    return lapack.dtrtri(
        lapack.dpotrf(noisy.T, lower=True, overwrite_a=True)[0], lower=True, overwrite_c=True
    )[0]


def _standardise(y: Vector) -> tuple[Vector, float, float]:
    centre, scale = y.mean(), y.std() or 1.0
    return (y - centre) / scale, centre, scale


def _start(variables: int) -> Matrix:
    return np.array([[T.get("r0", 0.7)], [T.get("w0", 0.0) - np.log(variables / 4)]])


def misfit(settings: Vector, X: Matrix, y: Vector) -> tuple[float, Vector]:
    """Minus the log posterior of the settings, with the variance at its best value, and its slopes."""
    rate, weight, noise = _unpack(settings)
    Z = stretch(X, rate)
    K = covariance(Z, Z, weight)
    whitener = _whitener(K, noise)
    precision = whitener.T @ whitener
    alpha = precision @ y
    variance = y @ alpha / len(y) + 1e-12
    value = len(y) / 2 * np.log(variance) - np.log(whitener.diagonal()).sum()
    by_K = (precision - np.outer(alpha, alpha / variance)) / 2

    # Variables are taken to be alike until the data tell them apart; heavy tails let a few stand out.
    pairs = settings[:-1].reshape(2, -1)
    common = pairs.mean(axis=1, keepdims=True)
    width = np.array([[T.get("sr", 0.7)], [T.get("sw", 1.5)]])
    apart, shift = (pairs - common) / width, (common - _start(X.shape[1])) / width
    value += 2.5 * np.log1p(apart**2 / 4).sum() + (shift**2).sum() / 2 + T.get("np", 0.1) * settings[-1]
    pull = 5 * apart / (4 + apart**2)
    by_prior = (pull - pull.mean(axis=1, keepdims=True) + shift / X.shape[1]) / width
    slopes = slopes_by_setting(Z, weight, by_K * K) + by_prior
    return value, np.append(slopes, noise * by_K.trace() + T.get("np", 0.1))


def tune(X: Matrix, y: Vector, previous: Vector | None, afresh: bool) -> Vector:
    """The most probable settings, sought from the previous ones and, if asked, from the prior's too."""
    variables = X.shape[1]
    starts = [] if previous is None else [previous]
    if afresh or not starts:
        starts.append(np.append(np.repeat(_start(variables), variables), -7.0))
    bounds = [(-3.0, 5.0)] * variables + [(-14.0, 6.0)] * variables + [(-21.0, 1.0)]
    data = X, _standardise(y)[0]
    fits = [
        minimize(
            misfit,
            start,
            data,
            "L-BFGS-B",
            True,
            bounds=bounds,
            options={"maxfun": 15 if start is previous else 35, "ftol": 1e-5},
        )
        for start in starts
    ]
    return min(fits, key=lambda fit: fit.fun).x


class Forward:
    """The posterior given y at X."""

    def __init__(self, X: Matrix, y: Vector, settings: Vector) -> None:
        self.X, self.y, self.settings = X, y, settings
        self.rate, self.weight, self.noise = _unpack(settings)
        self.Z = stretch(X, self.rate)
        self.whitener = _whitener(covariance(self.Z, self.Z, self.weight), self.noise)
        standard, self.centre, scale = _standardise(y)
        white = self.whitener @ standard
        self.alpha = scale * self.whitener.T @ white
        self.amplitude = scale * np.sqrt(white @ white / len(y) + 1e-12)

    def believing(self, X: Matrix) -> "Forward":
        """As if X had been evaluated and had come out as predicted."""
        return Forward(np.vstack([self.X, X]), np.append(self.y, self.predict(X).mean), self.settings)

    def predict(self, X: Matrix) -> Prediction:
        Z = stretch(X, self.rate)
        K = covariance(Z, self.Z, self.weight)
        white = K @ self.whitener.T
        unknown = np.sqrt(np.maximum(1 - np.einsum("ij,ij->i", white, white), 1e-12))

        def slopes(by_mean: Vector, by_deviation: Vector) -> Matrix:
            by_K = by_mean[:, None] * self.alpha
            by_K -= (self.amplitude * by_deviation / unknown)[:, None] * (white @ self.whitener)
            return self.rate * slopes_by_position(Z, self.Z, self.weight, by_K * K)

        return Prediction(self.centre + K @ self.alpha, self.amplitude * unknown, slopes)
