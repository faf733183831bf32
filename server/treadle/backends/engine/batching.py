"""Continuous batching: tasks join and leave between steps, and people go before background work."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import torch

from treadle.backends.engine.engine import Engine
from treadle.backends.engine.sheet import CHUNK, Rows
from treadle.backends.engine.tasks import Task

ROWS_PER_STEP = CHUNK + 64
BACKGROUND_SHARE = 8
"""While people are being served, background work gets about one part in this many of the time."""
STEP_COST = 8
"""Reading the weights takes about as long as this many rows."""


@dataclass(eq=False)
class Work:
    engine: Engine
    task: Task
    done: Callable[[Any], None]
    failed: Callable[[Exception], None]
    background: bool = False
    cancelled: bool = False
    rows: Rows | None = None
    last_step: int = 0


class Batcher:
    """Steps every loaded model from one thread, since two at once would only fight over the cores."""

    def __init__(self, working_bytes: int) -> None:
        self.work: list[Work] = []
        self._working_bytes = working_bytes
        self._steps = 0
        self._owed = 0
        """To people, in rows, before background work has its next step."""

    @torch.inference_mode()
    def step(self) -> None:
        self._steps += 1
        self.work = [work for work in self.work if not work.cancelled]
        if not (batch := self._choose()):
            return
        rows = [work.rows for work in batch if work.rows]
        engine = batch[0].engine
        try:
            logits = engine.network.forward(rows).split([len(each.wanted) for each in rows])
        except Exception as error:
            for work in batch:
                self.work.remove(work)
                work.failed(error)
            return
        engine.tokens_read += (count := sum(len(each.tokens) for each in rows))
        cost = STEP_COST + count
        self._owed = (BACKGROUND_SHARE - 1) * cost if batch[0].background else self._owed - cost
        for work, own in zip(batch, logits, strict=True):
            work.last_step = self._steps
            self._advance(work, own)

    def _choose(self) -> list[Work]:
        """Whoever has waited longest, joined by all that fit on the same model at the same priority."""
        background = self._owed <= 0
        batch: list[Work] = []
        room = ROWS_PER_STEP
        for work in sorted(self.work, key=lambda work: (work.background != background, work.last_step)):
            if batch and (work.engine is not batch[0].engine or work.background != batch[0].background):
                continue
            if work.rows is None and room > 0 and self._has_memory(work):
                self._advance(work, None)
            if work.rows and len(work.rows.tokens) <= room:
                batch.append(work)
                room -= len(work.rows.tokens)
        return batch

    def _has_memory(self, new: Work) -> bool:
        """Background work cannot use up the memory that people need."""
        sheets = (work.rows.sheet for work in self.work if work.rows and work.background == new.background)
        return sum(sheet.states.nbytes for sheet in sheets if sheet.states is not None) < self._working_bytes

    def _advance(self, work: Work, logits: Any) -> None:
        try:
            work.rows = work.task.send(logits)
            return
        except StopIteration as end:
            work.done(end.value)
        except Exception as error:
            work.failed(error)
        work.rows = None
        self.work.remove(work)
