"""Processes for CPU-heavy pure functions. They last, so what a function caches stays loaded."""

import queue
from collections.abc import Generator
from typing import Any

from treadle.subprocesses.child import Child
from treadle.subprocesses.interrupts import take


class Pool:
    def __init__(self, size: int, niceness: int) -> None:
        self._children = [Child("computing", niceness) for _ in range(size)]
        self._idle = self._children.copy()
        self._turns: queue.SimpleQueue[None] = queue.SimpleQueue()
        for _ in self._children:
            self._turns.put(None)

    def stream(self, function: str, *args: Any) -> Generator[Any, None, Any]:
        """Yield what a generator function yields, and return what it returns."""
        take(self._turns)
        child = self._idle.pop()  # The last one used is the warmest.
        try:
            return (yield from child.stream(function, *args))
        except BaseException as error:
            if not isinstance(error, Exception):  # Abandoned midway, and it may compute for long yet.
                child.kill()
            raise
        finally:
            self._idle.append(child)
            self._turns.put(None)
