"""From logits to the generator's probabilities. Drawing and pricing share this one definition."""

import math
from collections.abc import Sequence

import numpy as np
import torch
from numpy.typing import NDArray

from treadle.backends.engine.requests import Alternative, Sampler
from treadle.backends.engine.vocabulary import Vocabulary
from treadle.text import storable

BITS_PER_NAT = 1 / math.log(2)
_BLOCK = 128


def log_probabilities(logits: torch.Tensor, sampler: Sampler, end_tokens: Sequence[int]) -> NDArray[np.float32]:
    if sampler.mask_end:
        logits = logits.clone()
        logits[:, end_tokens] = -math.inf
    if sampler.temperature == 0:
        logits = logits.masked_fill(logits < logits.amax(-1, keepdim=True), -math.inf)
    elif sampler.temperature != 1:
        logits = logits / sampler.temperature
    if sampler.top_p < 1:
        ranked, order = logits.softmax(-1).sort(-1, descending=True)
        outside = ranked.cumsum(-1) - ranked >= sampler.top_p
        logits = logits.masked_fill(torch.empty_like(outside).scatter_(-1, order, outside), -math.inf)
    return logits.log_softmax(-1).cpu().numpy()


def surprisal(log_probability: np.float32) -> float:
    return abs(float(log_probability)) * BITS_PER_NAT


def likeliest(row: NDArray[np.float32], top: int, vocabulary: Vocabulary) -> tuple[Alternative, ...]:
    if not top:
        return ()
    # The top-th best of the blocks' maxima bounds the answer from below, which spares ranking the whole row.
    peaks = np.sort(np.maximum.reduceat(row, np.arange(0, len(row), _BLOCK)))
    candidates = np.flatnonzero(row >= peaks[-top] if top <= len(peaks) else row > -math.inf)
    best = candidates[np.argsort(-row[candidates], kind="stable")[:top]]
    return tuple(
        Alternative(token, storable(vocabulary.decode([token])), surprisal(row[token]))
        for token in best.tolist()
        if row[token] > -math.inf
    )


def moments(row: NDArray[np.float32]) -> tuple[float, float]:
    """The mean and variance of the surprisal of a token sampled from `row`, in bits."""
    possible = row[row > -math.inf]
    chances, bits = np.exp(possible), possible * -BITS_PER_NAT
    mean = float((chances * bits).sum())
    return mean, float((chances * (bits - mean) ** 2).sum())
