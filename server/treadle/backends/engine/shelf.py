"""The models in memory: loaded on demand, and the least recently used dropped to stay under the cap."""

import gc
import math
import threading
from collections import OrderedDict
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path

from safetensors import safe_open

from treadle.backends.engine.engine import Engine, load
from treadle.backends.engine.files import Weights
from treadle.errors import Refused

MB = 2**20


@dataclass
class Loaded:
    engine: Engine
    bytes: int
    users: int = 0


class Shelf:
    def __init__(self, cap_bytes: int, cache_bytes: int) -> None:
        self.loaded: OrderedDict[Weights, Loaded] = OrderedDict()
        self._cap_bytes = cap_bytes
        self._cache_bytes = cache_bytes
        self._changed = threading.Condition()
        self._loading = threading.Lock()

    @contextmanager
    def using(self, weights: Weights) -> Iterator[Engine]:
        entry = self._take(weights) or self._load(weights)
        try:
            yield entry.engine
        finally:
            with self._changed:
                entry.users -= 1
                self._changed.notify_all()

    def unload(self, weights: Weights) -> None:
        """Requests that are under way finish first, since they hold the engine."""
        with self._changed:
            self.loaded.pop(weights, None)
        gc.collect()

    def _take(self, weights: Weights) -> Loaded | None:
        with self._changed:
            if entry := self.loaded.get(weights):
                entry.users += 1
                self.loaded.move_to_end(weights)
            return entry

    def _load(self, weights: Weights) -> Loaded:
        folder = weights.fetch()
        with self._loading:
            if entry := self._take(weights):
                return entry
            with weights.loading(folder, "a language model"):
                needed = 4 * _parameters(folder) + self._cache_bytes
                self._make_room(weights, needed)
                entry = Loaded(load(weights, self._cache_bytes), needed, users=1)
            with self._changed:
                self.loaded[weights] = entry
            return entry

    def _make_room(self, weights: Weights, needed: int) -> None:
        if needed > self._cap_bytes:
            raise Refused(
                f"{weights} needs about {needed // MB:,} MB, but models may use {self._cap_bytes // MB:,} MB. "
                "Raise TREADLE_MODEL_MEMORY_MB or choose a smaller model.",
                507,
            )
        with self._changed:
            while needed + sum(entry.bytes for entry in self.loaded.values()) > self._cap_bytes:
                if idle := [key for key, entry in self.loaded.items() if not entry.users]:
                    self.unload(idle[0])
                else:
                    self._changed.wait()


def _parameters(folder: Path) -> int:
    total = 0
    for path in folder.glob("*.safetensors"):
        with safe_open(path, "pt") as file:
            total += sum(math.prod(file.get_slice(name).get_shape()) for name in file.keys())  # noqa: SIM118
    return total
