"""Cancellation. Whoever starts some work sets a check, which is called while that work waits, and can stop it."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

from treadle.errors import Refused

T = TypeVar("T")

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
disconnected: ContextVar[threading.Event] = ContextVar("disconnected")
"""Set once the current request's client has closed the connection."""


class Stopped(BaseException):
    """The work was cancelled, ran out of time or passed to another worker. `except Exception` lets it through."""


@contextmanager
def interrupted_by(check: Callable[[], None]) -> Iterator[None]:
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


def uninterrupted() -> AbstractContextManager[None]:
    """Let the block's waits finish even if the work is cancelled. Use it for a call that must be paid for anyway."""
    return interrupted_by(lambda: None)


@contextmanager
def while_awaited() -> Iterator[None]:
    """Stop waiting for a model when the client disconnects. Only for views that store nothing before they wait."""
    gone = disconnected.get(threading.Event())

    def check() -> None:
        if gone.is_set():
            raise Refused("Nobody is waiting for the answer.", 499)

    with interrupted_by(check):
        yield


def checkpoint() -> None:
    """Raise `Stopped` if the current work is no longer wanted."""
    _check.get()()


def take(items: "queue.SimpleQueue[T]") -> T:
    """Wait for the next item, unless the current work is stopped first."""
    while True:
        checkpoint()
        with suppress(queue.Empty):
            return items.get(timeout=0.05)
