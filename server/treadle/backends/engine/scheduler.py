"""Continuous batching: requests join and leave between steps, and people go before background work."""

import queue
from collections.abc import Callable
from dataclasses import dataclass
from enum import Enum, auto
from typing import Any, NoReturn

import torch

from treadle.backends.engine.engine import Engine
from treadle.backends.engine.kv_buffer import CHUNK, Rows
from treadle.backends.engine.tasks import AHEAD_CHUNK, Task

ROWS_PER_STEP = CHUNK + 64
BACKGROUND_SHARE = 8
"""While people are being served, background work gets about one part in this many of the time."""
STEP_COST = 8
"""Reading the weights takes about as long as this many rows."""


class Priority(Enum):
    INTERACTIVE = auto()
    BACKGROUND = auto()
    IDLE = auto()
    """Runs only while there is nothing else, in short steps, and is not counted."""


@dataclass(eq=False)
class Request:
    engine: Engine
    task: Task
    finish: Callable[[Any], None]
    """Given the task's result, or the exception that ended it."""
    priority: Priority = Priority.INTERACTIVE
    cancelled: bool = False
    rows: Rows | None = None
    """What it needs read next. None while it waits to start, and once it has ended."""
    last_step: int = 0


class Scheduler:
    """Steps every loaded model from one thread, since two threads would only compete for the cores."""

    def __init__(self, working_bytes: int) -> None:
        self._arrivals: queue.SimpleQueue[Request] = queue.SimpleQueue()
        self._requests: list[Request] = []
        self._working_bytes = working_bytes
        self._steps = 0
        self._interactive_credit = 0
        """Rows of interactive work to run before the next background step."""

    def add(self, request: Request) -> None:
        """Any thread may call this."""
        self._arrivals.put(request)

    def run(self) -> NoReturn:
        while True:
            if not self._requests:
                self._requests.append(self._arrivals.get())
            self.step()

    @torch.inference_mode()
    def step(self) -> None:
        while not self._arrivals.empty():
            self._requests.append(self._arrivals.get())
        for request in [each for each in self._requests if each.cancelled or each.engine.unloaded]:
            self._remove(request)
        if not (batch := self._schedule()):
            return
        self._steps += 1
        engine, rows = batch[0].engine, [request.rows for request in batch if request.rows]
        try:
            logits = engine.network.forward(rows).split([len(each.wanted) for each in rows])
        except Exception as error:
            for request in batch:
                self._remove(request)
                request.finish(error)
            return
        self._count(engine, batch[0].priority, sum(len(each.tokens) for each in rows))
        for request, own in zip(batch, logits, strict=True):
            request.last_step = self._steps
            self._advance(request, own)

    def _schedule(self) -> list[Request]:
        """The request that has waited longest, and all that fit beside it on the same model at the same priority."""
        if not self._requests:
            return []
        first = Priority.BACKGROUND if self._interactive_credit <= 0 else Priority.INTERACTIVE
        priority = min((each.priority for each in self._requests), key=lambda each: (each != first, each.value))
        batch: list[Request] = []
        room = AHEAD_CHUNK if priority == Priority.IDLE else ROWS_PER_STEP
        for request in sorted(self._requests, key=lambda request: request.last_step):
            if request.priority != priority or (batch and request.engine is not batch[0].engine):
                continue
            if request.rows is None and room > 0 and self._has_memory(priority):
                self._advance(request, None)
            if request.rows and len(request.rows.tokens) <= room and _same_rope(request, batch):
                batch.append(request)
                room -= len(request.rows.tokens)
        return batch

    def _has_memory(self, priority: Priority) -> bool:
        """Each priority has its own allowance, so other work cannot use up the memory that people need."""
        used = sum(each.rows.buffer.kv.nbytes for each in self._requests if each.rows and each.priority == priority)
        return used < (self._working_bytes / 4 if priority == Priority.IDLE else self._working_bytes)

    def _count(self, engine: Engine, priority: Priority, rows: int) -> None:
        if priority == Priority.BACKGROUND:
            self._interactive_credit = (BACKGROUND_SHARE - 1) * (STEP_COST + rows)
        elif priority == Priority.INTERACTIVE:
            self._interactive_credit -= STEP_COST + rows
        if priority != Priority.IDLE:
            engine.tokens_read += rows

    def _advance(self, request: Request, logits: Any) -> None:
        try:
            request.rows = request.task.send(logits)
        except Exception as end:
            self._remove(request)
            request.finish(end.value if isinstance(end, StopIteration) else end)

    def _remove(self, request: Request) -> None:
        self._requests.remove(request)
        request.task.close()
        request.rows = None


def _same_rope(request: Request, batch: list[Request]) -> bool:
    return len({each.rows.buffer.long_rope for each in [request, *batch[:1]] if each.rows}) == 1
