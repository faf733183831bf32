"""The network for GPUs and for most families: transformers' own modules, with our attention over KV buffers.

All the rows of a step pass through the model as one sequence. Attention keeps requests and drafts apart.
"""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import torch
from torch.nn import functional
from transformers import AttentionInterface, AttentionMaskInterface

from treadle.backends.engine.kv_buffer import SHARED, Rows, wanted_rows
from treadle.backends.engine.networks.checkpoint import Checkpoint
from treadle.backends.engine.networks.torch_network import (
    KVLayout,
    TorchNetwork,
    corner,
    has_only_attention,
    model_class,
)

IMPLEMENTATION = "treadle"
MaskFunction = Callable[..., torch.Tensor]
"""transformers' rule for a kind of layer: whether a query's position may see a key's. It covers sliding windows."""


class GeneralNetwork(TorchNetwork):
    kind = "general"

    def __init__(self, model: Any, checkpoint: Checkpoint, precision: str, nbytes: int) -> None:
        super().__init__(model, checkpoint, precision, nbytes)
        model.set_attn_implementation(IMPLEMENTATION)
        samples = []

        def sample(query: torch.Tensor, key: torch.Tensor, value: torch.Tensor, *_: Any) -> torch.Tensor:
            samples.append((key, value))
            return query.new_zeros(1, 1, query.shape[1], value.shape[3])

        self._run([0], [0], [0], sample)
        self._layout = KVLayout(samples)

    @staticmethod
    def supports(config: Any) -> bool:
        return has_only_attention(config) and bool(model_class(config).is_backend_compatible())

    def allocate(self, slots: int) -> torch.Tensor:
        return self._layout.allocate(slots)

    def logits(self, batch: list[Rows]) -> torch.Tensor:
        tokens = [token for rows in batch for token in rows.tokens]
        positions = np.concatenate([rows.positions for rows in batch])
        return self._run(tokens, positions, wanted_rows(batch), StepAttention(batch))

    def _run(self, tokens: list[int], positions: Any, wanted: list[int], attend: Callable[..., Any]) -> torch.Tensor:
        ids = self.tensor(tokens)[None]
        logits: torch.Tensor = self.model(
            input_ids=ids,
            position_ids=self.tensor(positions)[None],
            attention_mask=torch.ones_like(ids),  # Without one, transformers takes a jump in position for a new text.
            logits_to_keep=self.tensor(wanted),
            use_cache=False,
            attend=attend,
        ).logits[0]
        return logits


class StepAttention:
    """Attention for one step. The model's layers call it in order."""

    def __init__(self, batch: list[Rows]) -> None:
        self._batch = batch
        self._layer = 0
        self._masks: dict[tuple[int, MaskFunction, int], torch.Tensor] = {}

    def __call__(
        self,
        query: torch.Tensor,
        key: torch.Tensor,
        value: torch.Tensor,
        rule: MaskFunction,
        scale: float | None,
        softcap: float | None,
    ) -> torch.Tensor:
        """Its inputs are indexed by batch, head, row and width, and its result by batch, row, head and width."""
        outputs, first, group = [], 0, query.shape[1] // key.shape[1]
        for index, rows in enumerate(self._batch):
            own, kv = slice(first, first + len(rows.tokens)), rows.buffer.kv[self._layer, :, :, : rows.end_slot]
            keys, values = corner(kv[0], key)[None], corner(kv[1], value)[None]
            keys[:, :, rows.first_slot :], values[:, :, rows.first_slot :] = key[:, :, own], value[:, :, own]
            # Query heads that share keys are stacked as extra rows, so each key is read once.
            stacked = query[:, :, own].reshape(1, key.shape[1], -1, query.shape[3])
            if (index, rule, group) not in self._masks:
                self._masks[index, rule, group] = _mask(rows, rule, query).repeat(group, 1)
            mixed = _attention(stacked, keys, values, self._masks[index, rule, group], scale, softcap)
            outputs.append(mixed.reshape(1, query.shape[1], len(rows.tokens), -1).transpose(1, 2))
            first = own.stop
        self._layer += 1
        return torch.cat(outputs, 1)


def _mask(rows: Rows, rule: MaskFunction, like: torch.Tensor) -> torch.Tensor:
    """What to add to each row's score for each slot."""
    sequences = torch.from_numpy(rows.buffer.sequences[: rows.end_slot])
    positions = torch.from_numpy(rows.buffer.positions[: rows.end_slot])
    own, zero = slice(rows.first_slot, None), torch.tensor(0)
    related = (sequences == SHARED) | (sequences == sequences[own, None])
    visible = related & rule(zero, zero, positions[own, None], positions[None])
    return torch.where(visible, 0.0, -math.inf).to(like)


def _attention(
    queries: torch.Tensor,
    keys: torch.Tensor,
    values: torch.Tensor,
    mask: torch.Tensor,
    scale: float | None,
    softcap: float | None,
) -> torch.Tensor:
    if not softcap:
        return functional.scaled_dot_product_attention(queries, keys, values, mask, scale=scale)
    scores = queries @ keys.mT * (scale or queries.shape[-1] ** -0.5)
    return (softcap * torch.tanh(scores / softcap) + mask).softmax(-1, torch.float32).to(values.dtype) @ values


def _attention_interface(module: Any, query: Any, key: Any, value: Any, attention_mask: Any, **options: Any) -> Any:
    return options["attend"](query, key, value, attention_mask, options.get("scaling"), options.get("softcap")), None


AttentionInterface.register(IMPLEMENTATION, _attention_interface)
# In place of a mask, each layer is handed the rule that makes one, since every request needs its own.
AttentionMaskInterface.register(IMPLEMENTATION, lambda mask_function, **_: mask_function)
