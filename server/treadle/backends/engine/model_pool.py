"""The models in memory. They load on demand, and the least recently used are unloaded to stay under the cap."""

import threading
import time
from collections import OrderedDict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass

import torch

from treadle.backends.engine.engine import Engine, load
from treadle.backends.engine.files import Weights
from treadle.backends.engine.memory import CPU, MB, TooLarge, accelerator_bytes, release_unused
from treadle.errors import Refused
from treadle.subprocesses.interrupts import checkpoint

WAIT_SECONDS = 120
"""How long a load waits for the requests of a model that must make room for it."""


@dataclass(eq=False)
class Loaded:
    engine: Engine
    bytes: int
    users: int = 0


class ModelPool:
    def __init__(self, cap_bytes: int, cache_bytes: int, compiled: bool = True) -> None:
        self.loaded: OrderedDict[Weights, Loaded] = OrderedDict()
        self._draining: dict[Loaded, Weights] = {}
        """Models that take no new requests. Each keeps its memory until its last request ends."""
        self._cap_bytes = cap_bytes
        self._cache_bytes = cache_bytes
        self._compiled = compiled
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
                self._free_if_drained(entry)

    def unload(self, weights: Weights) -> None:
        """Requests that are under way finish first."""
        with self._changed:
            if entry := self.loaded.pop(weights, None):
                self._draining[entry] = weights
                self._free_if_drained(entry)

    def _free_if_drained(self, entry: Loaded) -> None:
        if entry in self._draining and not entry.users:
            del self._draining[entry]
            entry.engine.unload()
            release_unused()
            self._changed.notify_all()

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

            def reserve(nbytes: int, device: torch.device) -> None:
                self._make_room(weights, nbytes + self._cache_bytes, device)

            try:
                with weights.loading(folder, "a language model"):
                    engine = load(weights, self._cache_bytes, reserve, self._compiled)
            finally:
                release_unused()
            entry = Loaded(engine, engine.network.nbytes + self._cache_bytes, users=1)
            with self._changed:
                self.loaded[weights] = entry
            return entry

    def _make_room(self, weights: Weights, needed: int, device: torch.device) -> None:
        cap = self._cap_bytes if device == CPU else accelerator_bytes()
        if needed > cap:
            raise TooLarge(
                f"{weights} needs about {needed // MB:,} MB, but models may use {cap // MB:,} MB. "
                "Raise TREADLE_MODEL_MEMORY_MB or choose a smaller model.",
                507,
            )

        def used(entries: Iterable[Loaded]) -> int:
            return sum(entry.bytes for entry in entries if entry.engine.facts.device == device.type)

        deadline = time.monotonic() + WAIT_SECONDS
        with self._changed:
            while needed + used(self.loaded.values()) > cap:
                others = [key for key, entry in self.loaded.items() if used([entry])]
                self.unload(min(others, key=lambda key: self.loaded[key].users > 0))  # An idle one goes first.
            while needed + used(self.loaded.values()) + used(self._draining) > cap:
                if time.monotonic() >= deadline:
                    self._keep_draining_models()
                    raise Refused(f"There is no memory for {weights} until another model finishes. Try again.", 503)
                checkpoint()
                self._changed.wait(0.1)

    def _keep_draining_models(self) -> None:
        for entry, weights in list(self._draining.items()):
            if self.loaded.setdefault(weights, entry) is entry:
                del self._draining[entry]
