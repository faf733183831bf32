"""Waiting that can be interrupted: whoever runs a piece of work says how to tell that it is no longer wanted."""

import queue
import threading
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from typing import TypeVar

from treadle.errors import Refused

T = TypeVar("T")

_check: ContextVar[Callable[[], None]] = ContextVar("check", default=lambda: None)
hung_up: ContextVar[threading.Event] = ContextVar("hung_up")
"""Set once whoever sent the current request has closed the connection."""


class Stopped(BaseException):
    """The work was cancelled, ran out of time or passed to another worker. `except Exception` lets it through."""


@contextmanager
def interrupted_by(check: Callable[[], None]) -> Iterator[None]:
    token = _check.set(check)
    try:
        yield
    finally:
        _check.reset(token)


@contextmanager
def while_awaited() -> Iterator[None]:
    """Give up waiting for models when the request's sender hangs up. For views that store nothing before they wait."""
    gone = hung_up.get(threading.Event())

    def check() -> None:
        if gone.is_set():
            raise Refused("Nobody is waiting for the answer.", 499)

    with interrupted_by(check):
        yield


def checkpoint() -> None:
    """Raise `Stopped` if the current work is no longer wanted."""
    _check.get()()


def take(box: "queue.SimpleQueue[T]") -> T:
    while True:
        checkpoint()
        with suppress(queue.Empty):
            return box.get(timeout=0.05)
