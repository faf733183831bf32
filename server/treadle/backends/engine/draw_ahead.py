"""Draws that were started in idle time, because someone may soon ask for them.

One is handed over only to a draw that equals it, seeds and all. The dice would give that draw the same drafts
anyway, so drawing ahead changes only how soon they come. Until then they exist only in this process's memory.
"""

import threading
from dataclasses import replace

from treadle.backends.engine.engine import Engine
from treadle.backends.engine.requests import Draw
from treadle.backends.engine.streams import DrawStream

MOST_KEPT = 64
"""Draws for all models and writers together. The oldest are dropped."""


class DrawnAhead:
    def __init__(self) -> None:
        self._groups: list[list[DrawStream]] = []
        """Each group holds the alternatives for one writer's next step."""
        self._lock = threading.Lock()

    def add(self, group: list[DrawStream]) -> None:
        with self._lock:
            self._groups.append(group)
            while sum(map(len, self._groups)) > MOST_KEPT:
                _cancel(self._groups.pop(0))

    def claim(self, engine: Engine, draw: Draw) -> DrawStream | None:
        """The stream for `draw`, finished or not. The rest of its group is dropped, since the writer has chosen."""
        if any(draw.begun):
            return None
        draw = replace(draw, begun=[])
        with self._lock:
            for group in self._groups:
                for stream in group:
                    if stream.request.engine is engine and replace(stream.draw, begun=[]) == draw:
                        self._groups.remove(group)
                        _cancel([other for other in group if other is not stream])
                        return stream
        return None


def _cancel(streams: list[DrawStream]) -> None:
    for stream in streams:
        stream.request.cancelled = True
