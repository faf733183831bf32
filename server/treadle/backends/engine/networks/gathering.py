"""The network for families with attention code of their own, such as MPT and BLOOM.

Each sequence is one row of an ordinary batch. Through transformers' cache interface, each layer gathers the
sequences' keys and values from the KV buffer, so these models use the prefix cache too.
"""

from typing import Any

import torch
from transformers import Cache, DynamicCache, DynamicLayer

from treadle.backends.engine.kv_buffer import Rows
from treadle.backends.engine.networks.checkpoint import Checkpoint
from treadle.backends.engine.networks.torch_network import KVLayout, TorchNetwork, corner, has_only_attention


class GatheringNetwork(TorchNetwork):
    kind = "general with gathered keys"

    def __init__(self, model: Any, checkpoint: Checkpoint, precision: str, nbytes: int) -> None:
        super().__init__(model, checkpoint, precision, nbytes)
        sample: Any = DynamicCache()
        model(self.tensor([[0]]), cache=sample, use_cache=True)
        self._layout = KVLayout([(layer.keys, layer.values) for layer in sample.layers])

    supports = staticmethod(has_only_attention)

    def allocate(self, slots: int) -> torch.Tensor:
        return self._layout.allocate(slots)

    def logits(self, batch: list[Rows]) -> torch.Tensor:
        return torch.cat([self._read(rows) for rows in batch])

    def _read(self, rows: Rows) -> torch.Tensor:
        """Sequences of the same length go together, so none needs padding. The drafts of a draw always are."""
        groups: dict[tuple[int, int], list[tuple[list[int], list[int]]]] = {}
        for sequence, own in rows.by_sequence().items():
            slots = rows.buffer.slots_seen_by(sequence)
            groups.setdefault((len(slots), len(own)), []).append((own, slots))
        logits, order = [], []
        for (_, count), members in groups.items():
            slots_seen = self.tensor([slots for _, slots in members])
            ids = self.tensor([[rows.tokens[row] for row in own] for own, _ in members])
            cache = Cache(layers=[_GatheredLayer(kv, slots_seen, count) for kv in rows.buffer.kv])
            logits.append(self.model(ids, cache=cache, use_cache=True).logits.flatten(0, 1))
            order += [row for own, _ in members for row in own]
        return torch.cat(logits)[[order.index(row) for row in rows.wanted]]


class _GatheredLayer(DynamicLayer):
    """One layer of a KV buffer, as seen by several sequences. The last `count` of each one's `slots` are new."""

    def __init__(self, kv: torch.Tensor, slots: torch.Tensor, count: int) -> None:
        super().__init__()  # type: ignore[no-untyped-call]
        self._kv, self._slots, self._count = kv, slots, count

    def get_seq_length(self) -> int:
        return self._slots.shape[1] - self._count

    def update(self, key_states: torch.Tensor, value_states: torch.Tensor, *args: Any, **kwargs: Any) -> Any:
        stored = corner(self._kv[0], key_states), corner(self._kv[1], value_states)
        for part, new in zip(stored, (key_states, value_states), strict=True):
            part[:, self._slots[:, -self._count :]] = new.transpose(0, 1)
        return tuple(part[:, self._slots].transpose(0, 1) for part in stored)
