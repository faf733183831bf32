"""A pool of child processes, each running one call at a time. They are reused, so functions' caches stay loaded."""

import queue
from collections.abc import Generator
from typing import Any

from treadle.subprocesses.child import Child
from treadle.subprocesses.interrupts import take


class Pool:
    def __init__(self, size: int, niceness: int) -> None:
        self._children = [Child("computing", niceness) for _ in range(size)]
        self._idle = self._children.copy()
        self._vacancies: queue.SimpleQueue[None] = queue.SimpleQueue()
        for _ in self._children:
            self._vacancies.put(None)

    def stream(self, function: str, *args: Any) -> Generator[Any, None, Any]:
        """Yield what a generator function yields, and return what it returns."""
        take(self._vacancies)
        child = self._idle.pop()  # The last one used is the likeliest to have things loaded.
        try:
            return (yield from child.stream(function, *args))
        except BaseException as error:
            if not isinstance(error, Exception):  # The call was cancelled, and only a kill is sure to stop it.
                child.kill()
            raise
        finally:
            self._idle.append(child)
            self._vacancies.put(None)
