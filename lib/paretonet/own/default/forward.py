"""The forward model: a Gaussian process for one output (Rasmussen and Williams 2006, chapters 2 and 5)."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
from scipy.linalg import lapack
from scipy.optimize import minimize
from scipy.special import expit, exprel

from paretonet.own.default.kernel import covariance, slopes_by_position, slopes_by_setting, stretch
from paretonet.parts.arrays import Matrix, Vector


class Prediction(NamedTuple):
    mean: Vector
    deviation: Vector
    slopes: Callable[[Vector, Vector], Matrix]  # a score's slopes by mean and deviation -> by the variables


def _unpack(settings: Vector) -> tuple[Vector, Vector, float, float]:
    """Each variable's rate and weight, the noise as a share of the variance, and the warp's bend."""
    log_rate, logit_weight = settings[:-2].reshape(2, -1)
    return np.exp(log_rate), expit(logit_weight), np.exp(settings[-2]), settings[-1] or 1e-9


def _warp(t: Vector, bend: float) -> tuple[Vector, Vector]:
    """A logarithm that maps [0, 1] to itself and goes on straight outside, and its slope.

    It tames outputs such as stress, whose worst values would drown the differences among the good ones.
    """
    inside, growth = np.clip(t, 0, 1), np.expm1(bend)
    slope = growth / bend / (1 + growth * inside)
    return np.log1p(growth * inside) / bend + slope * (t - inside), slope


def _whitener(K: Matrix, noise: float) -> Matrix:
    """The inverse of the Cholesky factor of K with noise on its diagonal."""
    noisy = K.copy()
    noisy.flat[:: len(K) + 1] += noise
    factor = lapack.dpotrf(noisy.T, lower=True, overwrite_a=True)[0]
    return lapack.dtrtri(factor, lower=True, overwrite_c=True)[0]


def _usual(variables: int) -> Matrix:
    """The prior's log rate and logit weight. The more variables, the less each is expected to interact."""
    return np.array([[1.0], [-1.0 - np.log(variables / 4)]])


def _against_prior(settings: Vector) -> tuple[float, Vector]:
    """Minus the log prior, and its slopes.

    Variables are taken to be alike until the data tell them apart; heavy tails let a few stand out.
    """
    pairs, (log_noise, bend) = settings[:-2].reshape(2, -1), settings[-2:]
    common, width = pairs.mean(axis=1, keepdims=True), np.array([[0.6], [1.3]])
    apart, shift = (pairs - common) / width, (common - _usual(pairs.shape[1])) / width
    value = 2.5 * np.log1p(apart**2 / 4).sum() + (shift**2).sum() / 2 + 0.3 * log_noise + 3 * bend**2
    pull = 5 * apart / (4 + apart**2)
    slopes = (pull - pull.mean(axis=1, keepdims=True) + shift / pairs.shape[1]) / width
    return value, np.append(slopes, [0.3, 6 * bend])


def misfit(settings: Vector, X: Matrix, t: Vector) -> tuple[float, Vector]:
    """Minus the log posterior of the settings, given outputs t in [0, 1], and its slopes."""
    rate, weight, noise, bend = _unpack(settings)
    Z = stretch(X, rate)
    K = covariance(Z, Z, weight)
    whitener = _whitener(K, noise)

    def against_data(bend: float) -> tuple[float, Vector]:
        y, slope = _warp(t, bend)
        white = whitener @ (y - y.mean())
        variance = white @ white / len(y) + 1e-12  # its best value, so it needs no search
        return len(y) / 2 * np.log(variance) - np.log(slope).sum(), white @ whitener / np.sqrt(variance)

    value, alpha = against_data(bend)
    by_bend = (against_data(bend + 1e-5)[0] - against_data(bend - 1e-5)[0]) / 2e-5
    by_K = (whitener.T @ whitener - np.outer(alpha, alpha)) / 2  # eq. 5.9
    slopes = np.append(slopes_by_setting(Z, weight, by_K * K), [noise * by_K.trace(), by_bend])
    prior, prior_slopes = _against_prior(settings)
    return value - np.log(whitener.diagonal()).sum() + prior, slopes + prior_slopes


def tune(X: Matrix, y: Vector, previous: Vector | None, afresh: bool) -> Vector:
    """The most probable settings, sought from the previous ones and, if asked, from the prior's too."""
    variables, data = X.shape[1], (X, (y - y.min()) / (np.ptp(y) or 1))
    starts = [] if previous is None else [(previous, 25)]
    if afresh or not starts:
        starts.append((np.append(np.repeat(_usual(variables), variables), [-7.0, 0.0]), 50))
    bounds = [(-3, 5)] * variables + [(-14, 6)] * variables + [(-21, 1), (-5, 5)]
    fits = [
        minimize(
            misfit, start, data, "L-BFGS-B", jac=True, bounds=bounds, tol=1e-5, options={"maxfun": calls}
        )
        for start, calls in starts
    ]
    return min(fits, key=lambda fit: fit.fun).x


class Forward:
    """The posterior given y at X. Predictions are of `warp(y)`."""

    def __init__(self, X: Matrix, y: Vector, settings: Vector) -> None:
        self.rate, self.weight, self.noise, self.bend = _unpack(settings)
        self.least, self.span = y.min(), np.ptp(y) or 1.0
        self.centre = self.warp(y)[0].mean()
        self.condition(X, self.warp(y)[0])

    def warp(self, y: Vector) -> tuple[Vector, Vector]:
        return _warp((y - self.least) / self.span, self.bend)

    def unwarp(self, warped: Vector) -> Vector:
        inside = np.clip(warped, 0, 1)
        t = inside * exprel(self.bend * inside) / exprel(self.bend)
        return self.least + self.span * (t + (warped - inside) / _warp(t, self.bend)[1])

    def condition(self, X: Matrix, warped: Vector) -> None:
        self.X, self.warped, self.Z = X, warped, stretch(X, self.rate)
        self.whitener = _whitener(covariance(self.Z, self.Z, self.weight), self.noise)
        white = self.whitener @ (warped - self.centre)
        self.alpha, self.amplitude = white @ self.whitener, np.sqrt(white @ white / len(X) + 1e-12)

    def smoothed(self) -> Vector:
        """The known values, less what is put down to noise."""
        return self.unwarp(self.warped - self.noise * self.alpha)

    def believe(self, X: Matrix) -> Vector:
        """Go on as if X had been evaluated and had come out as predicted, which is returned."""
        mean = self.predict(X).mean
        self.condition(np.vstack([self.X, X]), np.append(self.warped, mean))
        return self.unwarp(mean)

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
