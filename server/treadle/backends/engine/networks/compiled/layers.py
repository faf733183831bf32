"""The parts of a transformer that work on one row at a time: norms, activations and rope."""

from typing import NamedTuple

import numpy as np

from treadle.backends.engine.networks.compiled.jit import kernel
from treadle.backends.engine.networks.compiled.linear import Floats
from treadle.backends.engine.networks.compiled.simd import float_from_bits

_ONE = np.float32(1)
_LOG2_E = np.float32(1.442695041)
_EXP_LIMIT = np.float32(60)
"""Keeps results, and their products with ordinary numbers, clear of infinity and of slow subnormal floats."""
_EXP2_POLYNOMIAL = tuple(np.array([0.0001535, 0.0013399, 0.0096184, 0.0555033, 0.2402265, 0.6931472, 1], np.float32))
"""2^x for x within 1/2 of zero, highest power first."""


class Norm(NamedTuple):
    """One RMS norm or layer norm for each of a model's layers."""

    weight: Floats
    bias: Floats
    epsilon: float
    subtracts_mean: bool


@kernel
def larger(a: np.float32, b: np.float32) -> np.float32:
    """`max` without its care for NaN, which takes three times the instructions."""
    return a if a > b else b


@kernel
def smaller(a: np.float32, b: np.float32) -> np.float32:
    return a if a < b else b


@kernel
def exp(x: np.float32) -> np.float32:
    """Within a few parts in a million. Unlike the C library's, it lets the loop around it be vectorised."""
    power = smaller(larger(x, -_EXP_LIMIT), _EXP_LIMIT) * _LOG2_E
    whole = np.rint(power)
    a, b, c, d, e, f, g = _EXP2_POLYNOMIAL
    rest = power - whole
    fraction = (((((a * rest + b) * rest + c) * rest + d) * rest + e) * rest + f) * rest + g
    result: np.float32 = fraction * float_from_bits(np.int32((np.int32(whole) + 127) << 23))
    return result


@kernel
def normalize_row(norm: Norm, layer: int, x: Floats, out: Floats) -> None:
    weight, bias = norm.weight[layer], norm.bias[layer]
    mean, squares = np.float32(0), np.float32(0)
    if norm.subtracts_mean:
        for i in range(len(weight)):
            mean += x[i]
        mean /= np.float32(len(weight))
    for i in range(len(weight)):
        squares += (x[i] - mean) * (x[i] - mean)
    factor = np.float32(1 / np.sqrt(squares / len(weight) + norm.epsilon))
    for i in range(len(weight)):
        out[i] = (x[i] - mean) * factor * weight[i] + bias[i]


@kernel
def normalize(norm: Norm, layer: int, x: Floats) -> Floats:
    out = np.empty(x.shape, np.float32)
    for row in range(len(x)):
        normalize_row(norm, layer, x[row], out[row])
    return out


@kernel
def add(x: Floats, change: Floats) -> None:
    for row in range(len(x)):
        target, source = x[row], change[row]
        for i in range(len(target)):
            target[i] += source[i]


@kernel
def swiglu(x: Floats, width: int) -> Floats:
    """Each row holds `width` gates and then `width` values."""
    out = np.empty((len(x), width), np.float32)
    for row in range(len(x)):
        gates, values, target = x[row], x[row, width:], out[row]
        for i in range(width):
            target[i] = gates[i] / (_ONE + exp(-gates[i])) * values[i]
    return out


@kernel
def gelu(x: Floats, width: int) -> Floats:
    """GPT-2's tanh approximation, written as a sigmoid."""
    out = np.empty((len(x), width), np.float32)
    for row in range(len(x)):
        source, target = x[row], out[row]
        for i in range(width):
            value = source[i]
            target[i] = value / (_ONE + exp(value * (np.float32(-1.5957691) - np.float32(0.0713548) * value * value)))
    return out


@kernel
def rope(head: Floats, cos: Floats, sin: Floats) -> None:
    """Rotate one head's query or key in place. A number in its first half is paired with one in its second."""
    first, second = head, head[len(cos) :]
    for i in range(len(cos)):
        first[i], second[i] = first[i] * cos[i] - second[i] * sin[i], second[i] * cos[i] + first[i] * sin[i]
