"""Waiting out a server's rate limit during a draw."""

import time
from collections.abc import Callable, Generator
from typing import TypeVar

from treadle.backends.remote.endpoint import ChatFailure

T = TypeVar("T")
WAITS = (1, 3)
"""Seconds before each retry, where the server names none."""
LONGEST_WAIT = 30


def retried(call: Callable[[], T]) -> Generator[None, None, T]:
    """Returns what `call` does. It yields after each wait, so that a cancelled draw sends nothing more."""
    for usual in WAITS:
        try:
            return call()
        except ChatFailure as failure:
            wait = usual if failure.retry_after is None else failure.retry_after
            if wait > LONGEST_WAIT or (failure.kind != "rate_limit" and failure.retry_after is None):
                raise
        time.sleep(wait)
        yield
    return call()
