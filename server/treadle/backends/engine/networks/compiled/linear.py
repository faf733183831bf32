"""Linear layers with 16-bit integer products.

Each row of weights and each row of inputs is scaled to a length of 32,767 and rounded. By the Cauchy-Schwarz
inequality, no sum of their products can then overflow 32 bits. This is about as exact as float16, and a processor
multiplies twice as many such numbers in an instruction as it does float32.
"""

import math
from concurrent.futures import ThreadPoolExecutor
from typing import NamedTuple

import numpy as np
import torch
from numba import prange
from numpy.typing import NDArray

from treadle.backends.engine.networks.compiled.jit import entry_point, kernel, parallel_kernel
from treadle.backends.engine.networks.compiled.simd import CACHE_LINE, LANES, tile

Floats = NDArray[np.float32]

TILE_OUTPUTS = 2 * LANES
"""Outputs that are computed together. Their weights lie in two panels, since two streams are read faster than one."""
TILE_ROWS = LANES // 2
"""Input rows that are computed together: as many as the registers can hold sums for."""
ROW_LENGTH = np.float32(32767)
PACKED_AT_ONCE = 16 * TILE_OUTPUTS

_multiply_rows = tile(TILE_ROWS, count=2, integer=True)
_multiply_row = tile(1, count=2, integer=True)


class Linear(NamedTuple):
    """One linear layer for each of a model's layers. Outputs are padded with zeros to whole tiles."""

    weight: NDArray[np.int16]
    """Indexed by layer, panel, pair of inputs, output within the panel, and input within the pair."""
    scale: Floats
    bias: Floats
    input_scale: Floats
    """Inputs are multiplied by this, and their weights were divided by it."""
    inputs: int
    outputs: int


def empty_linear(layers: int, outputs: int, inputs: int) -> Linear:
    panels = 2 * math.ceil(outputs / TILE_OUTPUTS)
    shape = (layers, panels, math.ceil(inputs / 2), LANES, 2)
    memory = np.zeros(2 * math.prod(shape) + CACHE_LINE, np.uint8)
    aligned = memory[-memory.ctypes.data % CACHE_LINE :][: 2 * math.prod(shape)]
    scale, bias = np.zeros((2, layers, panels * LANES), np.float32)
    return Linear(
        aligned.view(np.int16).reshape(shape), scale, bias, np.ones((layers, inputs), np.float32), inputs, outputs
    )


def pack(
    into: Linear, layer: int, weight: torch.Tensor, bias: torch.Tensor | None, smoothing: torch.Tensor | None
) -> None:
    """Store one layer's weights. It converts a few rows at a time, so it never holds them all in float32."""
    if weight.shape != (into.outputs, into.inputs):
        raise ValueError(f"Expected weights of {into.outputs} by {into.inputs}, and found {tuple(weight.shape)}.")
    if smoothing is not None:
        into.input_scale[layer] = 1 / smoothing.numpy()

    def pack_from(first: int) -> None:
        rows = weight[first : first + PACKED_AT_ONCE].detach().float().contiguous().numpy()
        _pack_rows(rows, 1 / into.input_scale[layer], into.weight[layer, first // LANES :], into.scale[layer, first:])

    with ThreadPoolExecutor(torch.get_num_threads()) as threads:
        list(threads.map(pack_from, range(0, len(weight), PACKED_AT_ONCE)))
    if bias is not None:
        into.bias[layer, : len(bias)] = bias.detach().float().numpy()


@entry_point
def _pack_rows(rows: Floats, factors: Floats, panels: NDArray[np.int16], scales: Floats) -> None:
    integers, row_scales = _quantize(rows, factors)
    pairs = integers.view(np.int32)
    for first in range(0, len(rows), LANES):
        panel = panels[first // LANES].reshape(-1, 2 * LANES).view(np.int32)
        for pair in range(len(panel)):
            for row in range(min(LANES, len(rows) - first)):
                panel[pair, row] = pairs[first + row, pair]
    for row in range(len(rows)):
        scales[row] = row_scales[row]


@kernel
def weight_rows(matrix: Linear, indices: NDArray[np.int64]) -> Floats:
    """Rows of the first layer's weights, as floats. This is an embedding lookup."""
    out = np.empty((len(indices), matrix.inputs), np.float32)
    for row, index in enumerate(indices):
        panel = matrix.weight[0, index // LANES]
        for i in range(matrix.inputs):
            out[row, i] = panel[i // 2, index % LANES, i % 2] * matrix.scale[0, index] * matrix.input_scale[0, i]
    return out


@entry_point
def linear(matrix: Linear, layer: int, x: Floats, threads: int) -> Floats:
    """`x @ weight.T + bias`. Padding at the end of `x`'s rows is ignored, and the result has its own."""
    integers, scales = _quantize(x, matrix.input_scale[layer])
    out = np.empty((len(x), matrix.scale.shape[1]), np.float32)
    _multiply(integers, scales, matrix.weight[layer], matrix.scale[layer], matrix.bias[layer], out, threads)
    return out


@kernel
def _quantize(x: Floats, factors: Floats) -> tuple[NDArray[np.int16], Floats]:
    """Each row times `factors`, as integers, and the scale that turns them back."""
    width = len(factors)
    integers = np.empty((len(x), width + width % 2), np.int16)
    scales = np.empty(len(x), np.float32)
    for row in range(len(x)):
        source, target = x[row], integers[row]
        squares = np.float32(1e-30)
        for i in range(width):
            squares += (source[i] * factors[i]) * (source[i] * factors[i])
        scales[row] = np.sqrt(squares) / ROW_LENGTH
        inverse = np.float32(1) / scales[row]
        target[-1] = 0
        for i in range(width):
            target[i] = np.int32(np.rint(source[i] * factors[i] * inverse))
    return integers, scales


@parallel_kernel
def _multiply(
    x: NDArray[np.int16],
    x_scales: Floats,
    panels: NDArray[np.int16],
    scales: Floats,
    bias: Floats,
    out: Floats,
    threads: int,
) -> None:
    tiles = len(panels) // 2
    for thread in prange(threads):
        first = tiles * np.int64(thread) // threads * TILE_OUTPUTS
        end = tiles * np.int64(thread + 1) // threads * TILE_OUTPUTS
        for column in range(first, end, TILE_OUTPUTS):
            _multiply_panels(x, panels[column // LANES], out, column)
        own_scales, own_bias = scales[first:end], bias[first:end]
        for row in range(len(x)):
            sums, x_scale = out[row, first:end], x_scales[row]
            for i in range(len(sums)):
                sums[i] = sums[i] * x_scale * own_scales[i] + own_bias[i]


@kernel
def _multiply_panels(x: NDArray[np.int16], panel: NDArray[np.int16], out: Floats, column: int) -> None:
    """Multiply all rows by `panel` and the one after it.

    Each pass prefetches its share of the next two panels, so that memory is read while the sums are done. For a
    single row, the processor's own prefetching is faster.
    """
    passes = len(x) // TILE_ROWS + len(x) % TILE_ROWS
    weights, depth, x_stride, out_stride = np.int64(panel.ctypes.data), len(panel), x.strides[0], out.strides[0]
    ahead, ahead_stride = weights + 2 * panel.nbytes, -(-2 * panel.strides[0] // passes) if len(x) > 1 else 0
    row = 0
    while row < len(x):
        source = np.int64(x.ctypes.data) + row * x_stride
        target = np.int64(out.ctypes.data) + row * out_stride + 4 * column
        if row + TILE_ROWS <= len(x):
            _multiply_rows(source, x_stride, 4, weights, depth, target, out_stride, ahead, ahead_stride)
            row += TILE_ROWS
        else:
            _multiply_row(source, x_stride, 4, weights, depth, target, out_stride, ahead, ahead_stride)
            row += 1
        ahead += ahead_stride * depth
