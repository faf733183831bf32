"""The network for models with no keys and values to share, such as state-space ones. It runs one draft at a time."""

from copy import deepcopy

import torch

from treadle.backends.engine.kv_buffer import SHARED, Rows
from treadle.backends.engine.networks.torch_network import TorchNetwork


class SequentialNetwork(TorchNetwork):
    kind = "sequential"

    def logits(self, batch: list[Rows]) -> torch.Tensor:
        return torch.cat([self._read(rows) for rows in batch])

    def _read(self, rows: Rows) -> torch.Tensor:
        buffer, states = rows.buffer, rows.buffer.recurrent_states
        logits, order = [], []
        for sequence, own in rows.by_sequence().items():
            state = states[sequence] if sequence in states else deepcopy(states.get(SHARED))
            slots = buffer.slots_seen_by(sequence)
            # With no state to resume from, the model reads the whole sequence.
            tokens = [buffer.tokens[slot] for slot in (slots if state is None else slots[-len(own) :])]
            output = self.model(self.tensor([tokens]), use_cache=True, **({} if state is None else {"cache": state}))
            states[sequence] = output.get("cache")
            logits.append(output.logits[0, -len(own) :])
            order += own
        return torch.cat(logits)[[order.index(row) for row in rows.wanted]]
