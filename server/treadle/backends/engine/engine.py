"""One loaded model: its vocabulary, network and prefix cache."""

from dataclasses import dataclass
from typing import Any

import torch
from transformers import AutoModelForCausalLM

from treadle.backends.engine import fused, products
from treadle.backends.engine.files import Weights
from treadle.backends.engine.plain import PlainNetwork
from treadle.backends.engine.prefixes import PrefixCache
from treadle.backends.engine.requests import Facts
from treadle.backends.engine.sampling import BITS_PER_NAT
from treadle.backends.engine.sheet import TRUNK, Network, Sheet
from treadle.backends.engine.vocabulary import Vocabulary, open_vocabulary
from treadle.backends.engine.window import Window

LONGEST_WINDOW = 8192
TOLERATED_BITS = 0.02
TRIAL_TEXT = (
    "The weaver pressed the treadle, and 214 threads rose at once. 'Is it always so loud?' asked Mirela, "
    "who had come from the coast. Nobody answered; the shuttle was already on its way back."
)


@dataclass
class Engine:
    vocabulary: Vocabulary
    network: Network
    cache: PrefixCache
    window: Window
    end_tokens: list[int]
    facts: Facts
    tokens_reused: int = 0
    tokens_read: int = 0

    def sheet(self, slots: int) -> Sheet:
        return Sheet(self.network, self.cache, slots)


@torch.inference_mode()
def load(weights: Weights, cache_bytes: int) -> Engine:
    device = torch.device("cuda" if torch.cuda.is_available() else "cpu")
    model: Any = AutoModelForCausalLM.from_pretrained(
        weights.fetch(), dtype=torch.float32, use_safetensors=True, trust_remote_code=False
    )
    model.to(device).eval().requires_grad_(False)
    vocabulary = open_vocabulary(weights)
    size = min(getattr(model.config, "max_position_embeddings", None) or LONGEST_WINDOW, LONGEST_WINDOW)
    network = _fastest_faithful(model, vocabulary, size)
    declared = model.generation_config.eos_token_id
    ends = {vocabulary.end_token, *(declared if isinstance(declared, list) else [declared])}
    return Engine(
        vocabulary,
        network,
        PrefixCache(cache_bytes),
        Window(size, vocabulary.start_token if vocabulary.adds_start else None),
        [token for token in ends if token is not None],
        Facts(size, model.num_parameters(), vocabulary.chats, network.name, device.type),
    )


def _fastest_faithful(model: Any, vocabulary: Vocabulary, window: int) -> Network:
    """The first network whose prices on a trial text agree with transformers in float32."""
    if build := fused.builder(model.config):
        tokens = [piece.id for piece in vocabulary.encode(TRIAL_TEXT, opening=True)][:window]
        ids = torch.tensor([tokens], device=model.device)

        def prices(logits: torch.Tensor) -> torch.Tensor:
            return logits[:-1].log_softmax(-1).gather(-1, ids[0, 1:, None]) * BITS_PER_NAT

        expected = prices(model(ids).logits[0])
        for name, pack in products.packers(model.device).items():
            network = build(model, name, pack, window)
            chunks = Sheet(network, PrefixCache(0), len(tokens)).chunks([(TRUNK, token, True) for token in tokens])
            found = prices(torch.cat([network.forward([rows]) for rows in chunks]))
            if (found - expected).abs().mean() <= TOLERATED_BITS:
                return network
    return PlainNetwork(model)
