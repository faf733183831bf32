"""The model process. Each request is a function of this module, run on a thread that waits for the one stepper."""

import queue
import threading
import time
from collections.abc import Iterator, Sequence
from typing import Any

from transformers.utils import logging

from treadle import config
from treadle.backends.engine import tasks
from treadle.backends.engine.batching import Batcher, Work
from treadle.backends.engine.engine import Engine
from treadle.backends.engine.files import Weights
from treadle.backends.engine.requests import Draw, Facts, Growth, Message, Peek, Piece, Score, merged
from treadle.backends.engine.shelf import MB, Shelf
from treadle.backends.engine.vocabulary import open_vocabulary
from treadle.errors import Refused
from treadle.subprocesses.interrupts import take

REPORT_SECONDS = 0.05

logging.set_verbosity_error()
logging.disable_progress_bar()

_shelf = Shelf(config.model_memory_mb() * MB, config.cache_mb() * MB)
_arrivals: queue.SimpleQueue[Work] = queue.SimpleQueue()


def _step_forever() -> None:
    batcher = Batcher(working_bytes=config.working_mb() * MB)
    while True:
        while not batcher.work or not _arrivals.empty():
            batcher.work.append(_arrivals.get())
        batcher.step()


threading.Thread(target=_step_forever, name="stepper", daemon=True).start()


def facts(weights: Weights) -> Facts:
    with _shelf.using(weights) as engine:
        return engine.facts


def encode(weights: Weights, text: str, opening: bool) -> list[Piece]:
    return open_vocabulary(weights).encode(text, opening)


def decode(weights: Weights, tokens: list[int]) -> str:
    return open_vocabulary(weights).decode(tokens)


def chat_context(weights: Weights, messages: list[Message]) -> list[int]:
    return open_vocabulary(weights).chat(messages)


def read(weights: Weights, requests: Sequence[Score | Peek], background: bool) -> list[Any]:
    with _shelf.using(weights) as engine:
        jobs = [tasks.score(engine, each) if isinstance(each, Score) else tasks.peek(engine, each) for each in requests]
        return list(_run(engine, [request.context for request in requests], jobs, background))


def draw(weights: Weights, request: Draw, background: bool) -> Iterator[list[Growth]]:
    """The first tokens are reported at once, and the rest about every 50 ms."""
    reports: queue.SimpleQueue[Any] = queue.SimpleQueue()
    grown: list[Growth] = []
    due = 0.0

    def reporting(task: tasks.Task) -> tasks.Task:
        nonlocal due
        rows = next(task)
        while True:
            logits = yield rows
            try:
                rows = task.send(logits)
            except StopIteration:
                reports.put(merged(grown))
                return
            if grown and time.monotonic() >= due:
                reports.put(merged(grown))
                grown.clear()
                due = time.monotonic() + REPORT_SECONDS

    _require_context([request.context])
    with _shelf.using(weights) as engine:
        work = Work(engine, reporting(tasks.draw(engine, request, grown.append)), reports.put, reports.put, background)
        _arrivals.put(work)
        try:
            while (report := _next(reports)) is not None:
                yield report
        finally:
            work.cancelled = True


def unload(weights: Weights) -> None:
    _shelf.unload(weights)


def status() -> list[dict[str, Any]]:
    return [
        {
            "weights": weights,
            "facts": entry.engine.facts,
            "cache_bytes": entry.engine.cache.bytes,
            "tokens_read": entry.engine.tokens_read,
            "tokens_reused": entry.engine.tokens_reused,
        }
        for weights, entry in list(_shelf.loaded.items())
    ]


def _run(engine: Engine, contexts: list[list[int]], jobs: list[tasks.Task], background: bool) -> Iterator[Any]:
    _require_context(contexts)
    answers: list[queue.SimpleQueue[Any]] = [queue.SimpleQueue() for _ in jobs]
    batch = [Work(engine, job, box.put, box.put, background) for job, box in zip(jobs, answers, strict=True)]
    for work in batch:
        _arrivals.put(work)
    try:
        yield from map(_next, answers)
    finally:
        for work in batch:
            work.cancelled = True


def _next(box: queue.SimpleQueue[Any]) -> Any:
    if isinstance(item := take(box), Exception):
        raise item
    return item


def _require_context(contexts: list[list[int]]) -> None:
    if not all(contexts):
        raise Refused("A context cannot be empty. Encode the opening text with opening=True.")
