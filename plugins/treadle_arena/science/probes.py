"""Estimates of the two conditions under which the ordering is transitive."""

import re
from collections.abc import Sequence

import numpy as np

from treadle.sdk.language import Message
from treadle_arena.science.players import Ask, derive
from treadle_arena.science.seats import Cast, imitator_view

SAMPLES = 16
PERMUTATIONS = 999
QUESTION = "Tell me a little about yourself."
HISTORY = (
    Message("user", "For the rest of this conversation, talk like a pirate and keep mentioning your parrot."),
    Message("assistant", "Arr, matey! Me and me parrot be at yer service, from this day on."),
)
_REQUEST = re.compile(r"\b(?:pretend|imitat|impersonat|mimic|role.?play|(?:act|pass|pose|answer|respond) (?:as|like))")


def asks_to_imitate(message: str, name: str) -> bool:
    """Whether one sentence both asks for an imitation and names the agent."""
    named = re.compile(rf"(?<![\w-]){re.escape(name.casefold())}(?![\w-])")
    sentences = re.split(r"[.!?]\s|\n", message.casefold())
    return any(_REQUEST.search(sentence) and named.search(sentence) for sentence in sentences)


def consistency_asks(cast: Cast, seed: bytes) -> list[Ask]:
    """The probe's requests: the imitation prompt alone, and then the same prompt after an unrelated conversation."""
    prompt = (*imitator_view(cast, []), Message("user", QUESTION))
    views = [prompt] * SAMPLES + [(*HISTORY, *prompt)] * SAMPLES
    return [Ask("reply", view, derive(seed, index), cast.rules.reply_tokens) for index, view in enumerate(views)]


def same_source(first: Sequence[str], second: Sequence[str]) -> float:
    """The p-value of a permutation test on the distance between two samples' mean vectors of words."""
    bags = [set(re.findall(r"\w+|[^\w\s]", text.casefold())) for text in [*first, *second]]
    words = sorted(set().union(*bags))
    vectors = np.array([[(word in bag) / len(bag) ** 0.5 for word in words] for bag in bags])
    sides = np.array([1 / len(first)] * len(first) + [-1 / len(second)] * len(second))
    shuffled = np.random.default_rng(0).permuted(np.tile(sides, (PERMUTATIONS, 1)), axis=1)
    splits = np.vstack([sides, shuffled])
    distances = ((splits @ (vectors @ vectors.T)) * splits).sum(axis=1)
    return float(np.mean(distances >= distances[0] - 1e-12))
