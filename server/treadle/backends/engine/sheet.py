"""A request's working memory: one trunk of context, read once, and a lane for each draft that follows it."""

from collections import defaultdict
from collections.abc import Generator, Iterator
from dataclasses import dataclass
from typing import Any, Protocol

import torch

from treadle.backends.engine.prefixes import PrefixCache

TRUNK = -1
CHUNK = 128
"""The most rows of one sheet in one step, so that a long prompt holds nobody up for long."""


@dataclass
class Rows:
    """Tokens for the network to read into a sheet. Each sees the trunk and its own lane, up to itself."""

    sheet: "Sheet"
    first_slot: int
    tokens: list[int]
    positions: list[int]
    wanted: list[int]
    """The rows whose logits are needed."""


class Network(Protocol):
    name: str

    def states(self, slots: int) -> torch.Tensor | None:
        """Room for keys and values, or None if this network keeps its own."""

    def forward(self, batch: list[Rows]) -> torch.Tensor:
        """The float32 logits of all wanted rows, in order."""


class Sheet:
    def __init__(self, network: Network, cache: PrefixCache, slots: int) -> None:
        self.states = network.states(slots)
        self.tokens: list[int] = []
        self.lanes: list[int] = []
        self.reused = 0
        self.private: Any = None
        """Whatever the network keeps about this sheet between steps."""
        self._cache = cache
        self._slots: defaultdict[int, list[int]] = defaultdict(list)

    def recall(self, trunk: list[int]) -> list[int]:
        """Start the trunk from the cache, and return the tokens that are still to be read."""
        if self.states is not None:
            self.reused = self._cache.read(trunk, self.states)
        self.tokens += trunk[: self.reused]
        self.lanes += [TRUNK] * self.reused
        self._slots[TRUNK] += range(self.reused)
        return trunk[self.reused :]

    def chunks(self, feed: list[tuple[int, int, bool]]) -> Iterator[Rows]:
        """Place (lane, token, logits wanted) triples, trunk first, a step's worth at a time."""
        for start in range(0, len(feed), CHUNK):
            rows = Rows(self, len(self.tokens), [], [], [])
            for lane, token, wanted in feed[start : start + CHUNK]:
                if wanted:
                    rows.wanted.append(len(rows.tokens))
                rows.tokens.append(token)
                rows.positions.append(len(self._slots[TRUNK]) + (0 if lane == TRUNK else len(self._slots[lane])))
                self._slots[lane].append(len(self.tokens))
                self.tokens.append(token)
                self.lanes.append(lane)
            yield rows

    def read(self, feed: list[tuple[int, int, bool]]) -> Generator[Rows, torch.Tensor, torch.Tensor]:
        parts = []
        for rows in self.chunks(feed):
            parts.append((yield rows))  # noqa: PERF401 - a comprehension cannot yield
        return parts[0] if len(parts) == 1 else torch.cat(parts)

    def keep(self) -> None:
        """Put all that has been read into the cache. Call it only between steps."""
        if self.states is not None:
            trunk = self._slots[TRUNK]
            for lane, own in sorted(self._slots.items()):
                slots = trunk if lane == TRUNK else trunk + own
                self._cache.write([self.tokens[slot] for slot in slots], self.states, slots)
