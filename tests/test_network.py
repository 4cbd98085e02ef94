import numpy as np
import pytest
from sklearn.svm import SVR
from sklearn.utils.estimator_checks import parametrize_with_checks

import paretonet as pn
from paretonet.parts.backpropagation import backpropagate
from paretonet.parts.network import learn, propagate, training_error
from paretonet.parts.surrogates import ForwardModel, approximation_error, extent_of


def gradient(weights, x, y, beta):
    """Of equation 1, by central differences."""
    slopes = [np.empty_like(W) for W in weights]
    for W, slope in zip(weights, slopes, strict=True):
        for at in np.ndindex(W.shape):
            losses, kept = [], W[at]
            for step in (1e-6, -1e-6):
                W[at] = kept + step
                losses.append((np.abs(y - propagate(weights, x)) ** beta).sum() / beta)
            W[at], slope[at] = kept, (losses[0] - losses[1]) / 2e-6
    return slopes


@pytest.mark.parametrize("beta", [2, 1.5, 1, 0.7])
@pytest.mark.parametrize("shape", [(30, 10, 2), (2, 10, 30), (3, 16, 16), (5, 33, 17), (1, 1, 1)])
def test_updates_follow_the_numerical_gradient_with_momentum(shape, beta):
    inputs, hidden, outputs = shape
    rng, eta, alpha = np.random.default_rng(0), 0.1, 0.6
    x, y = rng.normal(size=(1, inputs)), rng.choice([0.02, 0.98], (1, outputs))
    start = [rng.normal(0, 0.3, (inputs + 1, hidden)), rng.normal(0, 0.3, (hidden + 1, outputs))]
    weights, changes = [W.copy() for W in start], [0, 0]
    for _ in range(2):  # equation 2
        slopes = gradient(weights, x, y, beta)
        changes = [alpha * change - eta * slope for change, slope in zip(changes, slopes, strict=True)]
        weights = [W + change for W, change in zip(weights, changes, strict=True)]
    for ours, expected in zip(backpropagate(x, y, start, eta, alpha, beta, 2, rng), weights, strict=True):
        np.testing.assert_allclose(ours, expected, atol=2e-6)


def test_each_sample_has_its_own_update():
    rng = np.random.default_rng(0)
    x, y, start = rng.random((1, 3)), rng.random((1, 2)), [rng.random((4, 5)), rng.random((6, 2))]
    in_one_epoch = backpropagate(x.repeat(3, 0), y.repeat(3, 0), start, 0.3, 0.2, 2, 1, rng)
    np.testing.assert_array_equal(in_one_epoch[0], backpropagate(x, y, start, 0.3, 0.2, 2, 3, rng)[0])


@pytest.mark.parametrize("s", [-1e6, -14, -9, -3, 0.5, 6, 12.9, 1e6])
def test_the_kernels_sigmoid_is_right_far_from_zero(s):
    # The output is 1/2 and its error 1/2, so its weight moves by the hidden neuron's value / 8.
    start = [np.array([[0.0], [s]]), np.zeros((2, 1))]
    _, W2 = backpropagate(np.zeros((1, 1)), np.ones((1, 1)), start, 1, 0, 2, 1, np.random.default_rng(0))
    assert 8 * W2[0, 0] == pytest.approx((1 + np.tanh(s / 2)) / 2, abs=5e-6)


@parametrize_with_checks([pn.Network()])
def test_it_is_a_scikit_learn_regressor(estimator, check):
    check(estimator)


def test_it_learns_a_curved_function_in_any_units():
    X = np.random.default_rng(0).uniform(-1000, 1000, (400, 2))
    y = 1e9 + X[:, 0] * X[:, 1]
    network = pn.Network(learning_rate=0.3, epochs=500, random_state=0).fit(X[:300], y[:300])
    assert network.score(X[300:], y[300:]) > 0.95


def test_equations_6_and_7_by_hand():
    assert training_error(np.array([[0.0], [2], [4]]), np.array([[1.0], [2], [3]])) == [2 / 8]
    assert approximation_error(np.array([[1.0, 7], [2, 2]]), np.zeros((2, 2))) == (5 + 2) / 2


@pytest.mark.parametrize("offset", [-50, 0, 1e9])
def test_equations_16_and_17_bear_any_level_and_constant_columns(offset):
    rng = np.random.default_rng(0)
    X = np.column_stack([rng.random(200), np.ones(200)])
    F = offset + X
    predicted = ForwardModel(pn.Network(learning_rate=0.3), X, F, extent_of(F), rng)(X)
    np.testing.assert_allclose(predicted - offset, X, atol=0.12)


def test_equation_16_is_of_the_positive_quantity_even_when_that_is_maximised():
    X, rng = np.array([[0.0], [1], [2]]), np.random.default_rng(0)
    y = np.array([[0.0], [np.e - 1], [np.e**4 - 1]])
    for F in (y, -y):
        model = ForwardModel(pn.Network(epochs=1), X, F, extent_of(F), rng)
        np.testing.assert_allclose(model.scaled(F).ravel(), [0, 0.25, 1], atol=1e-12)


def test_a_regressor_of_one_output_can_stand_in():
    X = np.random.default_rng(0).random((100, 2))
    np.testing.assert_allclose(learn(SVR(epsilon=0.01), X, X, np.random.default_rng(0))(X), X, atol=0.05)
