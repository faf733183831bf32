"""A request's keys and values: a shared prefix that is read once, and a sequence for each draft that follows it."""

from collections import defaultdict
from collections.abc import Iterator
from dataclasses import dataclass
from itertools import accumulate
from typing import Any, NamedTuple

import numpy as np
import torch
from numpy.typing import NDArray

from treadle.backends.engine.prefix_cache import PrefixCache

SHARED = -1
"""The sequence number of the shared prefix."""
CHUNK = 128
"""The most rows of one request in one step, so that a long prompt holds nobody up for long."""


class Input(NamedTuple):
    sequence: int
    token: int
    wants_logits: bool


class KVBuffer:
    """Tokens take its slots in the order that they are read, so the sequences are interleaved."""

    def __init__(self, kv: torch.Tensor, slots: int, long_rope: bool = False) -> None:
        self.kv = kv
        """Indexed by layer, key or value, head, slot and width. Empty if the network has no keys and values."""
        self.long_rope = long_rope
        self.tokens: list[int] = []
        self.sequences = np.full(slots, SHARED)
        self.positions = np.arange(slots)
        self.recurrent_states: dict[int, tuple[int, Any]] = {}
        """For a network with no keys and values: how many tokens of each sequence it has read, and its state."""
        self._slots: defaultdict[int, list[int]] = defaultdict(list)

    @property
    def shared_length(self) -> int:
        return len(self._slots[SHARED])

    def slots_seen_by(self, sequence: int) -> list[int]:
        return self._slots[SHARED] + (self._slots[sequence] if sequence != SHARED else [])

    def restore(self, cache: PrefixCache, prefix: list[int]) -> int:
        """Begin the shared prefix with as much of `prefix` as the cache has, and return that length."""
        found = cache.read(prefix, self.kv, self.long_rope) if self.kv.numel() else 0
        self.tokens += prefix[:found]
        self._slots[SHARED] += range(found)
        return found

    def save(self, cache: PrefixCache) -> None:
        """Put all that has been read into the cache. Call it only between steps."""
        if self.kv.numel():
            for sequence in sorted(self._slots):
                slots = self.slots_seen_by(sequence)
                cache.write([self.tokens[slot] for slot in slots], self.kv, slots, self.long_rope)

    def append(self, inputs: list[Input], chunk_size: int = CHUNK) -> Iterator["Rows"]:
        """Give slots to `inputs`, one step's worth at a time. The shared prefix must come before any sequence."""
        for start in range(0, len(inputs), chunk_size):
            chunk, first_slot = inputs[start : start + chunk_size], len(self.tokens)
            for slot, (sequence, token, _) in enumerate(chunk, first_slot):
                self.sequences[slot] = sequence
                self.positions[slot] = self.shared_length + (0 if sequence == SHARED else len(self._slots[sequence]))
                self._slots[sequence].append(slot)
                self.tokens.append(token)
            wanted = [row for row, each in enumerate(chunk) if each.wants_logits]
            yield Rows(self, first_slot, self.tokens[first_slot:], wanted)


@dataclass
class Rows:
    """One request's tokens in one step. Each sees the shared prefix and its own sequence, up to itself."""

    buffer: KVBuffer
    first_slot: int
    tokens: list[int]
    wanted: list[int]
    """The rows whose logits are needed."""

    @property
    def end_slot(self) -> int:
        return self.first_slot + len(self.tokens)

    @property
    def positions(self) -> NDArray[np.int64]:
        return self.buffer.positions[self.first_slot : self.end_slot]

    def by_sequence(self) -> dict[int, list[int]]:
        """The rows of each sequence, with the shared prefix first."""
        rows: dict[int, list[int]] = {}
        for row, sequence in enumerate(self.buffer.sequences[self.first_slot : self.end_slot].tolist()):
            rows.setdefault(sequence, []).append(row)
        return rows


def wanted_rows(batch: list[Rows]) -> list[int]:
    """Where the wanted rows are, once all the batch's rows are laid end to end."""
    firsts = accumulate((len(rows.tokens) for rows in batch), initial=0)
    return [first + row for rows, first in zip(batch, firsts, strict=False) for row in rows.wanted]
