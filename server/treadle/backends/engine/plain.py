"""Any architecture, through transformers' own forward pass, one lane at a time."""

from copy import deepcopy
from itertools import groupby
from typing import Any

import torch

from treadle.backends.engine.sheet import TRUNK, Rows


class PlainNetwork:
    name = "plain"

    def __init__(self, model: Any) -> None:
        self._model = model

    def states(self, slots: int) -> None:
        return None

    def forward(self, batch: list[Rows]) -> torch.Tensor:
        return torch.cat([self._read(rows)[rows.wanted] for rows in batch])

    def _read(self, rows: Rows) -> torch.Tensor:
        sheet = rows.sheet
        caches = sheet.private = sheet.private or {}
        logits = []
        for lane, group in groupby(range(rows.first_slot, len(sheet.tokens)), sheet.lanes.__getitem__):
            slots = list(group)
            cache = caches[lane] if lane in caches else deepcopy(caches.get(TRUNK))
            # Models that hand back no cache read their whole lane again.
            earlier = range(slots[0]) if cache is None else range(0)
            tokens = [sheet.tokens[slot] for slot in [*earlier, *slots] if sheet.lanes[slot] in (TRUNK, lane)]
            resume = {} if cache is None else {"cache": cache}
            output = self._model(torch.tensor([tokens], device=self._model.device), use_cache=True, **resume)
            caches[lane] = output.get("cache")
            logits.append(output.logits[0, -len(slots) :].float())
        return torch.cat(logits)
