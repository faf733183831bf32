"""The only source of chance in a draft: Gumbel noise from Philox, keyed by seed and position."""

import hmac

import numpy as np
from numpy.typing import NDArray

LUCKY = 2**26
UNLUCKY_NOISE = 4.2
"""A roll below LUCKY gives high noise. The noise of every other roll is less than this."""


def noise(seed: bytes, position: int, size: int) -> NDArray[np.float32]:
    """Standard Gumbel noise for `size` options. Adding it to log-probabilities and taking the argmax samples them.

    The key of Philox4x64-10 is the first 16 bytes of HMAC-SHA256(seed, position as 8 big-endian bytes), read as a
    little-endian number. Each option takes 32 bits `r` of its output, for u = (r + 1/2) / 2^32 and -log(-log(1 - u)).
    """
    return _gumbel(_rolls(seed, position, size))


def sample(row: NDArray[np.float32], seed: bytes, position: int) -> int:
    """The argmax of `row` plus `noise`. It computes the noise only of options that could beat the likeliest one."""
    rolls, top = _rolls(seed, position, len(row)), row.argmax(0, keepdims=True)
    bar = row[top] + _gumbel(rolls[top]) - UNLUCKY_NOISE
    rivals = np.flatnonzero((rolls < LUCKY) | (row >= bar))
    return int(rivals[(row[rivals] + _gumbel(rolls[rivals])).argmax()])


def _rolls(seed: bytes, position: int, size: int) -> NDArray[np.uint32]:
    key = int.from_bytes(hmac.digest(seed, position.to_bytes(8), "sha256")[:16], "little")
    return np.random.Philox(key=key).random_raw((size + 1) // 2).view(np.uint32)[:size]


def _gumbel(rolls: NDArray[np.uint32]) -> NDArray[np.float32]:
    values = rolls.astype(np.float32)
    values += 0.5
    values *= -(2.0**-32)
    with np.errstate(divide="ignore"):  # Rounding can make u exactly 1, which rightly never wins.
        np.log1p(values, out=values)
    np.log(np.negative(values, out=values), out=values)
    return np.negative(values, out=values)
