"""Waiting that can be interrupted: whoever runs a piece of work says how to tell that it is no longer wanted."""

import queue
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

T = TypeVar("T")

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)


class Stopped(BaseException):
    """The work was cancelled, ran out of time or passed to another worker. `except Exception` lets it through."""


@contextmanager
def interrupted_by(check: Callable[[], None]) -> Iterator[None]:
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def checkpoint() -> None:
    """Raise `Stopped` if the current work is no longer wanted."""
    _check.get()()


def take(box: "queue.SimpleQueue[T]") -> T:
    while True:
        checkpoint()
        with suppress(queue.Empty):
            return box.get(timeout=0.05)
