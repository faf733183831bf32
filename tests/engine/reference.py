"""Plain transformers in float32, with no cache, as the independent answer."""

import math
from functools import cache

import torch
from transformers import AutoModelForCausalLM

from treadle.backends.engine import dice


@cache
def model(weights):
    return AutoModelForCausalLM.from_pretrained(weights.fetch(), dtype=torch.float32).eval()


@torch.inference_mode()
def log_probabilities(weights, context, tokens, temperature=1.0):
    """One row for each of `tokens`."""
    logits = model(weights)(torch.tensor([context + tokens[:-1]])).logits[0, len(context) - 1 :]
    return (logits / temperature).log_softmax(-1)


def bits(weights, context, tokens, temperature=1.0):
    rows = log_probabilities(weights, context, tokens, temperature)
    return [-float(row[token]) / math.log(2) for row, token in zip(rows, tokens, strict=True)]


def worst_margin(weights, context, tokens, seed):
    """How far any token is from being the one that `seed` picks under the reference."""
    rows = log_probabilities(weights, context, tokens).numpy()
    noisy = [row + dice.noise(seed, position, len(row)) for position, row in enumerate(rows)]
    return max(float(row.max() - row[token]) for row, token in zip(noisy, tokens, strict=True))
