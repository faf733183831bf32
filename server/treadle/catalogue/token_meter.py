"""Counting the tokens that models write during a job. No Django here."""

import time
from collections import Counter
from collections.abc import Callable, Generator, Iterator
from contextlib import closing, contextmanager
from contextvars import ContextVar
from functools import wraps
from typing import Any

from treadle.backends.engine.requests import Draw, Growth

Stream = Callable[[Any, Draw], Generator[list[Growth], None, None]]


class Meter:
    def __init__(self) -> None:
        self.first_token_at: float | None = None
        self._written: list[tuple[str, int]] = []  # A list, because a job's threads can append to it without a lock.

    def add(self, model: str, tokens: int) -> None:
        if tokens:
            self.first_token_at = self.first_token_at or time.time()
            self._written.append((model, tokens))

    def totals(self) -> Counter[str]:
        totals: Counter[str] = Counter()
        for model, tokens in self._written:
            totals[model] += tokens
        return totals


_meter: ContextVar[Meter | None] = ContextVar("meter", default=None)


@contextmanager
def metered_by(meter: Meter) -> Iterator[None]:
    token = _meter.set(meter)
    try:
        yield
    finally:
        _meter.reset(token)


def note_tokens(model: str, tokens: int) -> None:
    if meter := _meter.get():
        meter.add(model, tokens)


def metered(stream: Stream) -> Stream:
    """Decorates a handle's `stream`."""

    @wraps(stream)
    def counting(model: Any, request: Draw) -> Generator[list[Growth], None, None]:
        with closing(stream(model, request)) as reports:
            for report in reports:
                note_tokens(model.name or model.weights.source, sum(len(growth.tokens) for growth in report))
                yield report

    return counting
