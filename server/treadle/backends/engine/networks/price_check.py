"""The check that a network prices a trial text as transformers does in float32."""

import math
from itertools import chain

import torch
from torch import nn
from torch.nn.utils import parametrize

from treadle.backends.engine.kv_buffer import SHARED, Input, KVBuffer
from treadle.backends.engine.networks.checkpoint import Checkpoint
from treadle.backends.engine.networks.network import Network
from treadle.backends.engine.networks.smoothing import measuring

TOLERATED_BITS = 0.02
"""The mean error a token."""
TRIAL_TEXT = (
    "The weaver pressed the treadle, and 214 threads rose at once. 'Is it always so loud?' asked Mirela, "
    "who had come from the coast. Nobody answered; the shuttle was already on its way back."
)
TRIAL_TOKENS = 48


class _AsFloat32(nn.Module):
    def forward(self, weight: torch.Tensor) -> torch.Tensor:
        return weight.float()


class PriceCheck:
    def __init__(self, checkpoint: Checkpoint, tokens: list[int]) -> None:
        """The reference converts each weight to float32 only while it is used, so it needs little extra memory."""
        self._tokens = tokens[: min(TRIAL_TOKENS, checkpoint.window, checkpoint.long_rope_after or TRIAL_TOKENS)]
        model = checkpoint.load(checkpoint.dtype)
        for module in list(model.modules()):
            for name, _ in list(module.named_parameters(recurse=False)):
                parametrize.register_parametrization(module, name, _AsFloat32(), unsafe=True)
        with measuring(model) as self.smoothing:
            self._expected = self._bits(model(torch.tensor([self._tokens]), use_cache=False).logits[0])

    @staticmethod
    def bytes_needed(checkpoint: Checkpoint) -> int:
        return checkpoint.numbers * checkpoint.dtype.itemsize + 4 * checkpoint.largest_tensor

    def error(self, network: Network) -> float:
        """The mean error in bits. The text is read as a draw reads it: in chunks, and at the end beside a decoy."""
        shared, own = self._tokens[:-2], self._tokens[-2:]
        buffer = KVBuffer(network.allocate(len(self._tokens) + 2), len(self._tokens) + 2)
        chunks = buffer.append([Input(SHARED, token, True) for token in shared], math.ceil(len(shared) / 2))
        decoy = Input(0, shared[0], False)
        steps = buffer.append([each for token in own for each in (decoy, Input(1, token, True))], 2)
        logits = [network.forward([rows]) for rows in chain(chunks, steps)]
        return float((self._bits(torch.cat(logits).cpu()) - self._expected).abs().mean())

    def _bits(self, logits: torch.Tensor) -> torch.Tensor:
        return logits[:-1].log_softmax(-1).gather(-1, torch.tensor(self._tokens[1:])[:, None]) / -math.log(2)
