"""Several drafts at once, each a request of its own, since a server's `n` may not exceed its slots."""

import queue
import threading
import time
from collections.abc import Generator, Iterator, Sequence
from contextlib import closing
from typing import Any, TypeVar

from treadle.subprocesses.interrupts import take

T = TypeVar("T")
REPORT_SECONDS = 0.05


def together(sources: Sequence[Generator[T, None, None]]) -> Iterator[list[T]]:
    """What the sources yield, in batches. Closing this closes them."""
    box: queue.SimpleQueue[Any] = queue.SimpleQueue()
    unwanted, finished = threading.Event(), object()

    def drain(source: Generator[T, None, None]) -> None:
        try:
            with closing(source):
                for item in source:
                    box.put(item)
                    if unwanted.is_set():
                        break
            box.put(finished)
        except Exception as error:
            box.put(error)

    for source in sources:
        threading.Thread(target=drain, args=[source], daemon=True).start()
    running = len(sources)
    try:
        while running:
            items = [take(box), *(box.get() for _ in range(box.qsize()))]
            running -= sum(item is finished for item in items)
            if batch := [item for item in items if item is not finished and not isinstance(item, Exception)]:
                yield batch
            if errors := [item for item in items if isinstance(item, Exception)]:
                raise errors[0]
            time.sleep(REPORT_SECONDS if running else 0)
    finally:
        unwanted.set()
