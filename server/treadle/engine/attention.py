"""Attention over a sheet: all drafts of a draw pass as one sequence, kept apart by a mask."""

import math

import torch
from torch.nn import functional

from treadle.engine.sheet import TRUNK, Rows


class SheetAttention:
    """One sheet's part in one step. Views and the mask are made once, for all layers."""

    def __init__(self, rows: Rows, first_row: int, heads: int) -> None:
        states = rows.sheet.states
        assert states is not None
        count, end = len(rows.tokens), rows.first_slot + len(rows.tokens)
        self.rows = slice(first_row, first_row + count)
        self._new = states[:, :, :, rows.first_slot : end].permute(0, 3, 1, 2, 4).unbind()
        self._keys = states[:, :1, :, :end].unbind()
        self._values = states[:, 1:, :, :end].unbind()
        self._group = heads // states.shape[2]
        self._mask = _mask(rows, self._group, states.device)

    def __call__(self, layer: int, queries: torch.Tensor, keys_values: torch.Tensor) -> torch.Tensor:
        """From (rows, key heads, group, width) and (rows, 2, key heads, width) to (rows, all heads' width)."""
        self._new[layer].copy_(keys_values)
        count, key_heads, group, width = queries.shape
        # Query heads that share keys are stacked as extra rows, so each key is read once.
        stacked = queries.transpose(0, 1).reshape(1, key_heads, count * group, width)
        mixed = functional.scaled_dot_product_attention(stacked, self._keys[layer], self._values[layer], self._mask)
        return mixed.view(key_heads, count, group, width).transpose(0, 1).reshape(count, -1)


def _mask(rows: Rows, group: int, device: torch.device) -> torch.Tensor:
    lanes = torch.tensor(rows.sheet.lanes, device=device)
    slots = torch.arange(len(lanes), device=device)
    own = slice(rows.first_slot, None)
    visible = ((lanes == TRUNK) | (lanes == lanes[own, None])) & (slots <= slots[own, None])
    return torch.where(visible, 0.0, -math.inf).repeat_interleave(group, 0)
