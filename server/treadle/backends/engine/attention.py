"""Attention over sheets: all drafts of a draw pass as one sequence, kept apart by a mask."""

import math

import torch
from torch.nn import functional

from treadle.backends.engine.sheet import TRUNK, Rows


class Attention:
    """One step's attention. A small operation costs more than its arithmetic, so all layers share buffers and views."""

    def __init__(self, batch: list[Rows], heads: int, key_heads: int, width: int, turns: torch.Tensor | None) -> None:
        counts = [len(rows.tokens) for rows in batch]
        assert batch[0].sheet.states is not None
        qkv = batch[0].sheet.states.new_empty(sum(counts), heads + 2 * key_heads, width)
        self._qkv, self._turns = qkv.flatten(1), None
        if turns is not None:
            whole = torch.ones_like(qkv.view(torch.complex64))  # Values are not turned.
            whole[:, : heads + key_heads] = turns[:, None]
            self._qkv, self._turns = self._qkv.view(torch.complex64), whole.flatten(1)
        self._mixed = qkv.new_empty(sum(counts), heads * width)
        parts = zip(batch, qkv.split(counts), self._mixed.split(counts), strict=True)
        self._sheets = [_SheetAttention(*part) for part in parts]

    def __call__(self, layer: int, qkv: torch.Tensor) -> torch.Tensor:
        """From each row's queries, keys and values to its mixed values, which the next call overwrites."""
        if self._turns is None:
            self._qkv.copy_(qkv)
        else:
            torch.mul(qkv.view(torch.complex64), self._turns, out=self._qkv)
        for sheet in self._sheets:
            sheet.attend(layer)
        return self._mixed


class _SheetAttention:
    def __init__(self, rows: Rows, qkv: torch.Tensor, mixed: torch.Tensor) -> None:
        states = rows.sheet.states
        assert states is not None
        count, key_heads, width = len(qkv), states.shape[2], states.shape[4]
        end = rows.first_slot + count
        self._new = states[:, :, :, rows.first_slot : end].permute(0, 3, 1, 2, 4).unbind()
        self._keys = states[:, :1, :, :end].unbind()
        self._values = states[:, 1:, :, :end].unbind()
        self._keys_values = qkv[:, -2 * key_heads :].view(count, 2, key_heads, width)
        # Query heads that share keys are stacked as extra rows, so each key is read once.
        self._queries = qkv[:, : -2 * key_heads].view(count, key_heads, -1, width).transpose(0, 1)
        self._grouped = qkv.new_empty(self._queries.shape)
        self._stacked = self._grouped.view(1, key_heads, -1, width)
        self._mixed = mixed.view(count, key_heads, -1, width).transpose(0, 1)
        self._mask = _mask(rows, self._queries.shape[2], states.device)

    def attend(self, layer: int) -> None:
        self._new[layer].copy_(self._keys_values)
        self._grouped.copy_(self._queries)
        mixed = functional.scaled_dot_product_attention(
            self._stacked, self._keys[layer], self._values[layer], self._mask
        )
        self._mixed.copy_(mixed.view_as(self._mixed))


def _mask(rows: Rows, group: int, device: torch.device) -> torch.Tensor:
    lanes = torch.tensor(rows.sheet.lanes, device=device)
    slots = torch.arange(len(lanes), device=device)
    own = slice(rows.first_slot, None)
    visible = ((lanes == TRUNK) | (lanes == lanes[own, None])) & (slots <= slots[own, None])
    return torch.where(visible, 0.0, -math.inf).repeat_interleave(group, 0)
