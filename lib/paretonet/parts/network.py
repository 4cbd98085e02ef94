"""The multilayer perceptron of Gaspar-Cunha and Vieira, section 3, as a scikit-learn regressor."""

from collections.abc import Callable
from functools import partial
from typing import Any, Self

import numpy as np
from numpy.random import Generator
from numpy.typing import ArrayLike
from scipy.special import expit
from sklearn.base import BaseEstimator, MultiOutputMixin, RegressorMixin, clone, is_regressor
from sklearn.multioutput import MultiOutputRegressor
from sklearn.preprocessing import MinMaxScaler, StandardScaler
from sklearn.utils.validation import check_is_fitted, validate_data

from paretonet.parts.arrays import Matrix, Vector
from paretonet.parts.backpropagation import backpropagate
from paretonet.parts.checks import check_number, check_whole

Map = Callable[[Matrix], Matrix]


def propagate(weights: list[Matrix], X: Matrix) -> Matrix:
    """The outputs of sigmoid layers (eq. 5). Each layer has a row an input, and the biases last."""
    for W in weights:
        X = expit(X @ W[:-1] + W[-1])
    return X


def training_error(exact: Matrix, predicted: Matrix) -> Vector:
    """For each output, the squared error as a share of the variance (eq. 6)."""
    return ((exact - predicted) ** 2).sum(axis=0) / ((exact - exact.mean(axis=0)) ** 2).sum(axis=0)


class Network(MultiOutputMixin, RegressorMixin, BaseEstimator):
    """One hidden layer and sigmoid outputs, trained sample by sample on the loss sum |error|^beta / beta.

    `fit` standardises the inputs (eq. 17) and scales each output's training range to [0, 1], so
    predictions stay within that range.
    """

    def __init__(
        self,
        hidden: int = 10,
        learning_rate: float = 0.1,
        momentum: float = 0.25,
        epochs: int = 200,
        beta: float = 2.0,
        random_state: int | None = None,
    ) -> None:
        self.hidden, self.learning_rate, self.momentum = hidden, learning_rate, momentum
        self.epochs, self.beta, self.random_state = epochs, beta, random_state

    def check_settings(self) -> None:
        check_whole("hidden", self.hidden)
        check_number("learning_rate", self.learning_rate, 0, above=True)
        check_number("momentum", self.momentum, 0, 0.999)
        check_whole("epochs", self.epochs)
        check_number("beta", self.beta, 0, above=True)

    def train(self, X: Matrix, Y: Matrix, rng: Generator, start: list[Matrix] | None = None) -> list[Matrix]:
        """Weights for data that is scaled already, from `start` or small random weights and zero biases."""
        start = start or [
            np.vstack([rng.uniform(-1, 1, (inputs, outputs)) / inputs**0.5, np.zeros(outputs)])
            for inputs, outputs in ((X.shape[1], self.hidden), (self.hidden, Y.shape[1]))
        ]
        return backpropagate(X, Y, start, self.learning_rate, self.momentum, self.beta, self.epochs, rng)

    def fit(self, X: ArrayLike, y: ArrayLike) -> Self:
        self.check_settings()
        inputs, outputs = validate_data(self, X, y, multi_output=True, y_numeric=True, dtype=float)
        self._flat, outputs = outputs.ndim == 1, outputs.reshape(len(outputs), -1)
        self.input_scaler_ = StandardScaler().set_output(transform="default").fit(inputs)
        self.output_scaler_ = MinMaxScaler().set_output(transform="default").fit(outputs)
        scaled = self.input_scaler_.transform(inputs), self.output_scaler_.transform(outputs)
        self.weights_ = self.train(*scaled, np.random.default_rng(self.random_state))
        return self

    def predict(self, X: ArrayLike) -> Matrix:
        check_is_fitted(self)
        inputs = self.input_scaler_.transform(validate_data(self, X, reset=False, dtype=float))
        Y = self.output_scaler_.data_min_ + propagate(self.weights_, inputs) * self.output_scaler_.data_range_
        return Y[:, 0] if self._flat else Y


def check_regressor(regressor: Any) -> None:
    if isinstance(regressor, Network):
        regressor.check_settings()
    elif not (isinstance(regressor, BaseEstimator) and is_regressor(regressor)):
        raise TypeError(f"network must be a pn.Network or another scikit-learn regressor, not {regressor!r}")


def learn(regressor: Any, X: Matrix, Y: Matrix, rng: Generator, earlier: Any = None) -> Map:
    """The map from X to Y that a Network, or any regressor in its place, learns from scaled data.

    A Network goes on from the weights of the `earlier` map, if there is one.
    """
    if isinstance(regressor, Network):
        return partial(propagate, regressor.train(X, Y, rng, earlier and earlier.args[0]))
    model = clone(regressor)
    seeds = [name for name in model.get_params() if name.endswith("random_state")]
    model.set_params(**{name: int(rng.integers(2**31)) for name in seeds})
    if not model.__sklearn_tags__().target_tags.multi_output:
        model = MultiOutputRegressor(model)
    model.fit(X, Y)
    return lambda inputs: model.predict(inputs).reshape(len(inputs), -1)
