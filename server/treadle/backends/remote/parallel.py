"""Running one request for each draft, in parallel. A server's own `n` cannot exceed its number of slots."""

import queue
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import Any, TypeVar

from treadle.subprocesses.interrupts import take

T = TypeVar("T")
REPORT_SECONDS = 0.05


def in_parallel(sources: Sequence[Generator[T, None, None]]) -> Iterator[list[T]]:
    """What the sources yield, in batches. Closing this closes them."""
    results: queue.SimpleQueue[Any] = queue.SimpleQueue()
    closed, finished = threading.Event(), object()

    def drain(source: Generator[T, None, None]) -> None:
        try:
            with closing(source):
                for item in source:
                    results.put(item)
                    if closed.is_set():
                        break
            results.put(finished)
        except Exception as error:
            results.put(error)

    for source in sources:
        threading.Thread(target=drain, args=[source], daemon=True).start()
    running = len(sources)
    try:
        while running:
            items = [take(results), *(results.get() for _ in range(results.qsize()))]
            running -= sum(item is finished for item in items)
            if batch := [item for item in items if item is not finished and not isinstance(item, Exception)]:
                yield batch
            if errors := [item for item in items if isinstance(item, Exception)]:
                raise errors[0]
            time.sleep(REPORT_SECONDS if running else 0)
    finally:
        closed.set()
