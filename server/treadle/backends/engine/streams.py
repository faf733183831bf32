"""A draw as it runs: the scheduler's thread grows the drafts, and another thread reads what they gain."""

import queue
import time
from collections.abc import Iterator
from typing import Any

from treadle.backends.engine import tasks
from treadle.backends.engine.bans import Ban
from treadle.backends.engine.engine import Engine
from treadle.backends.engine.requests import Draw, Growth, merged
from treadle.backends.engine.scheduler import Priority, Request
from treadle.errors import Refused
from treadle.subprocesses.interrupts import take

REPORT_SECONDS = 0.05


class DrawStream:
    def __init__(self, engine: Engine, draw: Draw, priority: Priority) -> None:
        """Slow preparation happens here, on the caller's thread, where it holds up no other request."""
        if draw.prefix and not engine.vocabulary.beginning_with(draw.prefix):
            raise Refused(f"None of the model's tokens begins with {draw.prefix!r}.")
        ban = Ban(draw.banned, engine.vocabulary) if draw.banned else None
        task = tasks.draw(engine, draw, ban, self._add, ahead=priority == Priority.IDLE)
        self.draw = draw
        self.request = Request(engine, task, self._finish, priority)
        self._reports: queue.SimpleQueue[list[Growth] | Exception | None] = queue.SimpleQueue()
        self._unreported: list[Growth] = []
        self._due = 0.0

    def __iter__(self) -> Iterator[list[Growth]]:
        """The first tokens come at once, and the rest about every 50 ms. What has piled up comes as one report."""
        growths: list[Growth] = []
        while isinstance(report := take(self._reports), list):
            growths += report
            if self._reports.empty():
                yield merged(growths)
                growths = []
        if growths:
            yield merged(growths)
        if report:
            raise report

    def _add(self, growths: list[Growth]) -> None:
        self._unreported += growths
        if time.monotonic() >= self._due or all(growth.finish for growth in growths):
            self._reports.put(self._unreported)
            self._unreported, self._due = [], time.monotonic() + REPORT_SECONDS

    def _finish(self, error: Any) -> None:
        self._reports.put(error)
