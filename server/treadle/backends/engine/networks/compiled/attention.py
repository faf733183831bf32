"""Attention over the KV buffers of all the requests in a step.

The queries that share a key head are taken a vector's width at a time, as a *block* with one query in each lane. Keys
and values are then read once for the whole block, in the layout that the prefix cache keeps them in.
"""

from typing import NamedTuple

import numpy as np
from numba import carray, prange
from numpy.typing import NDArray

from treadle.backends.engine.kv_buffer import SHARED
from treadle.backends.engine.networks.compiled.jit import kernel, parallel_kernel
from treadle.backends.engine.networks.compiled.layers import exp, larger
from treadle.backends.engine.networks.compiled.linear import Floats
from treadle.backends.engine.networks.compiled.simd import CACHE_LINE, LANES, float_pointer, prefetch, tile

TILE_ROWS = 8
SOFTMAX_SLOTS = 16
"""Slots that the softmax takes in one vectorised loop. Reads run past a buffer's last slot by fewer than this."""
HIDDEN = np.float32(-1e30)

REQUEST = np.dtype(
    [(name, np.int64) for name in ("address", "capacity", "first_row", "rows", "first_slot", "shared", "slots_at")]
)
"""One request in a step: its KV buffer, its rows, the slot of its first row, the length of its shared prefix, and
where its slots begin in the step's `slots`."""
SLOT = np.dtype([("sequence", np.int32), ("position", np.int32)])

_multiply = tile(TILE_ROWS, count=1, integer=False)


class Heads(NamedTuple):
    queries: int
    keys: int
    width: int


@kernel
def _keys_and_values(request: np.void, heads: Heads, layer: int) -> Floats:
    shape = (layer + 1, 2, heads.keys, request["capacity"], heads.width)
    buffer: Floats = carray(float_pointer(request["address"]), shape)[layer]
    return buffer


@kernel
def store_keys_and_values(qkv: Floats, requests: NDArray[np.void], heads: Heads, layer: int) -> None:
    for request in requests:
        buffer = _keys_and_values(request, heads, layer)
        for row in range(request["rows"]):
            for head in range(2 * heads.keys):
                source = qkv[request["first_row"] + row, (heads.queries + head) * heads.width :]
                target = buffer[head // heads.keys, head % heads.keys, request["first_slot"] + row]
                for i in range(heads.width):
                    target[i] = source[i]


@parallel_kernel
def attend(
    qkv: Floats,
    requests: NDArray[np.void],
    slots: NDArray[np.void],
    blocks: NDArray[np.int64],
    heads: Heads,
    layer: int,
    sliding_window: int,
    threads: int,
) -> Floats:
    """Each row's attention output. `blocks` lists the request and the first query of every block."""
    out = np.empty((len(qkv), heads.queries * heads.width), np.float32)
    query_heads, key_heads, width = heads  # A parallel loop cannot take in a named tuple.
    tasks = key_heads * len(blocks)
    for thread in prange(threads):
        for task in range(tasks * np.int64(thread) // threads, tasks * np.int64(thread + 1) // threads):
            key_head, block = divmod(task, len(blocks))
            request, first = requests[blocks[block, 0]], blocks[block, 1]
            shape = Heads(query_heads, key_heads, width)
            _attend_block(
                qkv, request, slots[request["slots_at"] :], shape, layer, sliding_window, key_head, first, out
            )
    return out


@kernel
def _attend_block(
    qkv: Floats,
    request: np.void,
    slots: NDArray[np.void],
    heads: Heads,
    layer: int,
    sliding_window: int,
    key_head: int,
    first: int,
    out: Floats,
) -> None:
    group, width = heads.queries // heads.keys, heads.width
    count = min(LANES, request["rows"] * group - first)
    queries = np.zeros((width, LANES), np.float32)
    query_slots = np.empty(count, np.int64)
    for lane in range(count):
        row, head = divmod(first + lane, group)
        query_slots[lane] = request["first_slot"] + row
        query = qkv[request["first_row"] + row, (key_head * group + head) * width :]
        for i in range(width):
            queries[i, lane] = query[i] * np.float32(width**-0.5)

    buffer, end = _keys_and_values(request, heads, layer), query_slots[-1] + 1
    keys, values = buffer[0, key_head], buffer[1, key_head]
    scores = _scores(queries, keys, values, end)
    _mask(scores, slots, query_slots, request["shared"], sliding_window)
    totals = _exponentiate(scores)
    mixed = _weighted_values(scores, values, end)

    for lane in range(count):
        row, head = divmod(first + lane, group)
        target = out[request["first_row"] + row, (key_head * group + head) * width :]
        factor = np.float32(1) / totals[lane]
        for i in range(width):
            target[i] = mixed[i, lane] * factor


@kernel
def _scores(queries: Floats, keys: Floats, values: Floats, end: int) -> Floats:
    """`keys[:end] @ queries`, padded to whole loops of the softmax. It prefetches the values, which come next."""
    scores = np.empty((-(-end // SOFTMAX_SLOTS) * SOFTMAX_SLOTS, LANES), np.float32)
    panel, stride = np.int64(queries.ctypes.data), keys.strides[0]
    for slot in range(0, end, TILE_ROWS):
        key, value = np.int64(keys.ctypes.data) + slot * stride, np.int64(values.ctypes.data) + slot * stride
        for offset in range(0, TILE_ROWS * stride, CACHE_LINE):
            prefetch(key + 2 * TILE_ROWS * stride + offset)
            prefetch(value + offset)
        _multiply(key, stride, 4, panel, len(queries), np.int64(scores[slot].ctypes.data), 4 * LANES, 0, 0)
    return scores


@kernel
def _mask(
    scores: Floats, slots: NDArray[np.void], query_slots: NDArray[np.int64], shared: int, sliding_window: int
) -> None:
    """A query sees the shared prefix and its own sequence, up to itself and within the sliding window."""
    for lane, own in enumerate(query_slots):
        sequence, oldest = slots[own]["sequence"], slots[own]["position"] - sliding_window + 1
        for slot in range(0 if oldest > 0 else shared, own):
            other = slots[slot]
            seen = ((other["sequence"] == sequence) | (other["sequence"] == SHARED)) & (other["position"] >= oldest)
            scores[slot, lane] = scores[slot, lane] if seen else HIDDEN
        for slot in range(own + 1, len(scores)):
            scores[slot, lane] = HIDDEN
    for slot in range(query_slots[-1] + 1, len(scores)):
        for lane in range(len(query_slots), LANES):
            scores[slot, lane] = HIDDEN


@kernel
def _exponentiate(scores: Floats) -> Floats:
    """The softmax of each lane, in place, but for its last division. Returns what to divide each lane by."""
    runs = scores.reshape(-1, SOFTMAX_SLOTS * LANES)
    width = runs.shape[1]
    highest, totals = np.full(width, HIDDEN, np.float32), np.zeros(width, np.float32)
    for index in range(len(runs)):
        run = runs[index]
        for i in range(width):
            highest[i] = larger(highest[i], run[i])
    for lane in range(LANES):
        top = HIDDEN
        for slot in range(SOFTMAX_SLOTS):
            top = larger(top, highest[slot * LANES + lane])
        for slot in range(SOFTMAX_SLOTS):
            highest[slot * LANES + lane] = top
    for index in range(len(runs)):
        run = runs[index]
        for i in range(width):
            weight = exp(run[i] - highest[i])
            run[i] = weight
            totals[i] += weight
    for slot in range(1, SOFTMAX_SLOTS):
        for lane in range(LANES):
            totals[lane] += totals[slot * LANES + lane]
    return totals


@kernel
def _weighted_values(weights: Floats, values: Floats, end: int) -> Floats:
    """`values[:end].T @ weights[:end]`."""
    width = values.shape[1]
    mixed = np.empty((width + TILE_ROWS, LANES), np.float32)
    for i in range(0, width, TILE_ROWS):
        source, target = np.int64(values.ctypes.data) + 4 * i, np.int64(mixed[i].ctypes.data)
        _multiply(source, 4, values.strides[0], np.int64(weights.ctypes.data), end, target, 4 * LANES, 0, 0)
    return mixed
