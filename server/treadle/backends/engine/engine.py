"""One loaded model: its vocabulary, network and prefix cache."""

from dataclasses import dataclass
from typing import NamedTuple

import torch

from treadle.backends.engine.files import Weights
from treadle.backends.engine.kv_buffer import KVBuffer
from treadle.backends.engine.memory import Reserve
from treadle.backends.engine.networks.checkpoint import Checkpoint
from treadle.backends.engine.networks.network import Network
from treadle.backends.engine.networks.price_check import TRIAL_TEXT
from treadle.backends.engine.networks.selection import choose_network
from treadle.backends.engine.prefix_cache import PrefixCache
from treadle.backends.engine.requests import Facts
from treadle.backends.engine.vocabulary import Vocabulary, open_vocabulary
from treadle.backends.engine.window import Window


class Segment(NamedTuple):
    """How a text is read. While this stays the same, a growing text keeps its keys and values."""

    start: int
    """The first token inside the window."""
    long_rope: bool


@dataclass(eq=False)
class Engine:
    vocabulary: Vocabulary
    network: Network
    cache: PrefixCache
    window: Window
    long_rope_after: int | None
    vocabulary_size: int
    facts: Facts
    tokens_reused: int = 0
    tokens_read: int = 0
    unloaded: bool = False

    def segment(self, length: int) -> Segment:
        start = self.window.start(length)
        return Segment(start, self.long_rope_after is not None and length - start > self.long_rope_after)

    def unload(self) -> None:
        """Drop the weights and the cache now, since finished requests may refer to this engine for a while yet."""
        self.unloaded = True
        self.cache = PrefixCache(0)
        del self.network

    def new_buffer(self, slots: int, segment: Segment) -> KVBuffer:
        return KVBuffer(self.network.allocate(slots), slots, segment.long_rope)


@torch.inference_mode()
def load(weights: Weights, cache_bytes: int, reserve: Reserve, compiled: bool = True) -> Engine:
    checkpoint, vocabulary = Checkpoint(weights.fetch()), open_vocabulary(weights)
    trial = [piece.id for piece in vocabulary.encode(TRIAL_TEXT, opening=True)]
    network = choose_network(checkpoint, trial, reserve, compiled)
    return Engine(
        vocabulary,
        network,
        PrefixCache(cache_bytes),
        Window(checkpoint.window, vocabulary.start_token if vocabulary.adds_start else None),
        checkpoint.long_rope_after,
        checkpoint.config.vocab_size,
        Facts(checkpoint.window, checkpoint.parameters(), vocabulary.chats, network.name, network.device.type),
    )
