"""The training kernel: per-sample back-propagation with momentum (Gaspar-Cunha and Vieira, eqs. 1-5).

Training is nearly all of a replication's time, and compilers do poorly on loops over ten neurons. So the
kernel works on "lanes", 16 single-precision neurons at once, defined in the first half of this file
(numba's cache would miss an edit to them in another file).
"""

import math
import operator
from collections.abc import Callable
from typing import Any

import numpy as np
from llvmlite import ir
from numba import njit, types
from numba.core import cgutils
from numba.extending import intrinsic, models, overload, register_model
from numpy.random import Generator
from numpy.typing import NDArray

Singles = NDArray[np.float32]
WIDTH = 16
_VECTOR = ir.VectorType(ir.FloatType(), WIDTH)


class Lanes(types.Type):
    """WIDTH numbers that add, subtract, multiply and divide as one."""


_LANES = Lanes("Lanes")
register_model(Lanes)(lambda manager, kind: models.PrimitiveModel(manager, kind, _VECTOR))


def _instruction(returns: types.Type, emit: Callable[..., Any]) -> Any:
    """A compiled function of two lanes; a plain number stands for itself in every lane."""

    def lower(context: Any, builder: Any, signature: Any, values: Any) -> Any:
        def widen(value: Any, kind: types.Type) -> Any:
            if kind == _LANES:
                return value
            single = context.cast(builder, value, kind, types.float32)
            first = builder.insert_element(_VECTOR(None), single, cgutils.int32_t(0))
            return _shuffle(builder, first, [0] * WIDTH)

        return emit(builder, *map(widen, values, signature.args))

    return intrinsic(lambda _, a, b: (returns(a, b), lower))


def _shuffle(builder: Any, lanes: Any, order: list[int]) -> Any:
    return builder.shuffle_vector(lanes, lanes, ir.VectorType(cgutils.int32_t, WIDTH)(order))


def _emit_dot(builder: Any, a: Any, b: Any) -> Any:
    total = builder.fmul(a, b)
    for step in (8, 4, 2, 1):
        total = builder.fadd(total, _shuffle(builder, total, [i ^ step for i in range(WIDTH)]))
    return builder.extract_element(total, cgutils.int32_t(0))


def _overload(symbol: Callable[..., Any], emit: Callable[..., Any]) -> None:
    instruction = _instruction(_LANES, emit)
    overload(symbol)(lambda a, b: (lambda a, b: instruction(a, b)) if _LANES in (a, b) else None)


_overload(operator.add, ir.IRBuilder.fadd)
_overload(operator.sub, ir.IRBuilder.fsub)
_overload(operator.mul, ir.IRBuilder.fmul)
_overload(operator.truediv, ir.IRBuilder.fdiv)
_least = _instruction(_LANES, lambda build, a, b: build.select(build.fcmp_ordered("<", a, b), a, b))
_greatest = _instruction(_LANES, lambda build, a, b: build.select(build.fcmp_ordered(">", a, b), a, b))
_dot = _instruction(types.float32, _emit_dot)


def _address(context: Any, builder: Any, signature: Any, values: Any) -> Any:
    data = context.make_array(signature.args[0])(context, builder, values[0]).data
    return builder.gep(builder.bitcast(data, _VECTOR.as_pointer()), [values[1]])


@intrinsic
def _load(_: Any, array: Any, block: Any) -> Any:
    """The `block`-th run of WIDTH numbers of a contiguous array."""
    return _LANES(array, types.intp), lambda *call: call[1].load(_address(*call), align=4, typ=_VECTOR)


@intrinsic
def _store(_: Any, array: Any, block: Any, lanes: Any) -> Any:
    def lower(context: Any, builder: Any, signature: Any, values: Any) -> None:
        builder.store(values[2], _address(context, builder, signature, values), align=4)

    return types.none(array, types.intp, lanes), lower


def padded(rows: int, columns: int) -> Singles:
    """Zeros, with rows padded to whole lanes and starting on a cache line."""
    size = rows * -(-columns // WIDTH) * WIDTH
    spare = np.zeros(size + WIDTH, np.float32)
    start = -spare.ctypes.data // 4 % WIDTH
    return spare[start : start + size].reshape(rows, -1)


# The [10/10] Padé approximant of exp(s) is P(s)/P(-s). It gives the sigmoid to 3e-6 in one division.
_PADE = tuple(math.comb(10, k) / math.perm(20, k) for k in range(11))
_inlined = njit(inline="always")


@_inlined
def _sigmoid(s: Any) -> Any:
    """Equation 5."""
    s = _least(_greatest(s, -13), 13)
    c, s2 = _PADE, s * s
    s4 = s2 * s2
    even = (c[0] + c[2] * s2) + s4 * ((c[4] + c[6] * s2) + s4 * (c[8] + c[10] * s2))
    odd = (c[1] + c[3] * s2) + s4 * ((c[5] + c[7] * s2) + s4 * c[9])
    return 0.5 + 0.5 * s * odd / even


@_inlined
def _slope(error: Any, beta: float, scratch: Singles) -> Any:
    """Of equation 1, with the error's absolute value: sign(error) |error|^(β - 1)."""
    if beta == 2:
        return error
    if beta == 1:
        return _least(_greatest(error * 1e30, -1), 1)
    _store(scratch, 0, error)
    for k in range(WIDTH):
        if scratch[0, k] != 0:
            size = max(abs(scratch[0, k]), np.float32(1e-6)) ** np.float32(beta - 1)
            scratch[0, k] = math.copysign(size, scratch[0, k])
    return _load(scratch, 0)


@_inlined
def _forward(W: Singles, inputs: Singles, block: int) -> Any:
    """One block of a layer's outputs. W has a row an input, and the biases last."""
    count, blocks = len(W) - 1, W.shape[1] // WIDTH
    total = _load(W, count * blocks + block)
    for i in range(count):
        total = total + _load(W, i * blocks + block) * inputs[i]
    return _sigmoid(total)


@_inlined
def _step(W: Singles, change: Singles, at: int, push: Any, alpha: float) -> Any:
    """Equation 2 for one block of weights, where `push` is η δ times their input. Returns the new weights."""
    step = push + _load(change, at) * alpha
    weights = _load(W, at) + step
    _store(change, at, step)
    _store(W, at, weights)
    return weights


@_inlined
def _update(
    W: Singles, change: Singles, seen: Singles, coming: Singles, block: int, push: Any, alpha: float
) -> Any:
    """Steps a block of neurons' weights. Returns their outputs for the `coming` inputs, in the same pass."""
    count, blocks = len(W) - 1, W.shape[1] // WIDTH
    total = _step(W, change, count * blocks + block, push, alpha)
    for i in range(count):
        total = total + _step(W, change, i * blocks + block, push * seen[i], alpha) * coming[i]
    return _sigmoid(total)


@njit(cache=True, error_model="numpy", _nrt=False)
def _present(
    X: Singles,
    Y: Singles,
    order: NDArray[np.intp],
    weights: Any,
    work: Any,
    eta: float,
    alpha: float,
    beta: float,
) -> None:
    """Shows the network each row of `order` in turn."""
    (W1, W2), (change1, change2, s, back, scratch, real) = weights, work
    hidden, hidden_blocks, output_blocks = len(W2) - 1, W1.shape[1] // WIDTH, W2.shape[1] // WIDTH
    for block in range(hidden_blocks):
        _store(s, block, _forward(W1, X[order[0]], block))
    for place, row in enumerate(order):
        coming = order[min(place + 1, len(order) - 1)]
        for block in range(output_blocks):
            y = _forward(W2, s[0], block)
            error = (_load(Y, row * output_blocks + block) - y) * _load(real, block)
            delta = y * (1 - y) * _slope(error, beta, scratch)  # equation 3
            for j in range(hidden):
                back[0, j] = _dot(_load(W2, j * output_blocks + block), delta) + (back[0, j] if block else 0)
            _update(W2, change2, s[0], s[0], block, delta * eta, alpha)
        for block in range(hidden_blocks):
            delta = _load(s, block) * (1 - _load(s, block)) * _load(back, block)  # equation 4
            _store(s, block, _update(W1, change1, X[row], X[coming], block, delta * eta, alpha))


@njit(cache=True)
def _epochs(
    X: Singles,
    Y: Singles,
    weights: Any,
    work: Any,
    eta: float,
    alpha: float,
    beta: float,
    epochs: int,
    rng: Generator,
) -> None:
    order = np.arange(len(X))
    for _ in range(epochs):
        for i in range(len(order) - 1, 0, -1):
            j = int(rng.random() * (i + 1))
            order[i], order[j] = order[j], order[i]
        _present(X, Y, order, weights, work, eta, alpha, beta)


def backpropagate(
    X: NDArray[Any],
    Y: NDArray[Any],
    start: list[Any],
    eta: float,
    alpha: float,
    beta: float,
    epochs: int,
    rng: Generator,
) -> list[Any]:
    """The two layers' weights after `epochs` passes over the rows, each in a new random order."""
    hidden, outputs = start[0].shape[1], Y.shape[1]

    def laned(array: NDArray[Any]) -> Singles:
        copy = padded(*array.shape)
        copy[:, : array.shape[1]] = array
        return copy

    W1, W2 = map(laned, start)
    inputs = np.ascontiguousarray(X, np.float32)
    changes = padded(*W1.shape), padded(*W2.shape)
    work = *changes, padded(1, hidden), padded(1, hidden), padded(1, 1), laned(np.ones((1, outputs)))
    _epochs(inputs, laned(Y), (W1, W2), work, float(eta), float(alpha), float(beta), int(epochs), rng)
    return [W1[:, :hidden].astype(float), W2[:, :outputs].astype(float)]
