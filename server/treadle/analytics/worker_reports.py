"""A thread in each worker, which reports its health, packs events and tells open dashboards to refresh."""

import itertools
import logging
import os
import socket
import threading
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from datetime import timedelta
from typing import Any

import psutil
from django.db import DatabaseError, connection
from django.db.models import Max
from django.utils import timezone

from treadle.accounts.models import User
from treadle.analytics.blocks import pack
from treadle.analytics.models import Reading, Usage, Who, Worker
from treadle.backends.engine.files import Weights
from treadle.catalogue import model_process
from treadle.catalogue.models import CatalogueModel
from treadle.jobs.models import Job
from treadle.live.topics import Topic
from treadle.subprocesses.child import finish
from treadle.subprocesses.interrupts import Stopped, interrupted_by

logger = logging.getLogger(__name__)

REPORT_SECONDS = 10
SAMPLE_SECONDS = 300
SILENCE = timedelta(seconds=60)
FORGOTTEN_AFTER = timedelta(days=1)

admin_topic = Topic("admin", lambda user, key: isinstance(user, User) and user.is_admin)


class Reporter:
    def __init__(self, lanes: Sequence[str], running: Callable[[], int]) -> None:
        self.name = f"{socket.gethostname()}:{os.getpid()}"
        self._lanes, self._running = list(lanes), running
        self._news: object = None
        self._counted: dict[Weights, tuple[int, int]] = {}

    def tick(self, second: int) -> None:
        if second % REPORT_SECONDS == 0:
            self._report(sample=second % SAMPLE_SECONDS == 0)
            for source in Usage, Reading:
                while pack(source):
                    pass
        # Polling once a second is cheaper than publishing an event for every action.
        news = [source.objects.aggregate(Max("id")) for source in (Usage, Reading)]
        news.append({"open": Job.objects.filter(state__in=Job.OPEN).count()})
        if news != self._news:
            self._news = news
            admin_topic.publish("news", "news")

    def _report(self, sample: bool) -> None:
        statuses = finish(model_process.run_here("status"))
        names = {model.weights: model.name for model in CatalogueModel.objects.filter(url="")}
        loaded = {names.get(status["weights"], "unlisted"): status for status in statuses}
        now, memory = timezone.now(), _memory_mb()
        state: dict[str, object] = {
            "lanes": self._lanes,
            "running": self._running(),
            "loaded": list(loaded),
            "memory_mb": memory,
        }
        if router := model_process.router:
            state |= {"address": router.address, "sources": router.sources}
        Worker.objects.update_or_create(name=self.name, defaults=state | {"seen_at": now})
        for name, status in loaded.items():
            self._note_cache(name, status)
        self._counted = {each["weights"]: (each["tokens_read"], each["tokens_reused"]) for each in statuses}
        if sample:
            _record(Reading.Kind.MEMORY, amount=memory)
            Worker.objects.filter(seen_at__lt=now - FORGOTTEN_AFTER).delete()

    def _note_cache(self, model: str, status: dict[str, Any]) -> None:
        read, reused = status["tokens_read"], status["tokens_reused"]
        read_before, reused_before = self._counted.get(status["weights"], (0, 0))
        if read >= read_before and reused >= reused_before:  # Counts restart from 0 when a model is loaded again.
            read, reused = read - read_before, reused - reused_before
        if read or reused:
            _record(Reading.Kind.CACHE, model=model, tokens=read + reused, amount=reused)


def _record(kind: Reading.Kind, **counts: Any) -> None:
    Reading.objects.create(who=Who.NOBODY, plugin="inference", kind=kind, **counts)


def _memory_mb() -> float:
    own, total = psutil.Process(), 0
    for process in [own, *own.children(recursive=True)]:
        with suppress(psutil.NoSuchProcess):
            total += process.memory_info().rss
    return total / 2**20


@contextmanager
def reporting(lanes: Sequence[str], running: Callable[[], int]) -> Iterator[None]:
    """Report from a separate thread, because asking the model process can take seconds and heartbeats must not wait."""
    reporter, stopping = Reporter(lanes, running), threading.Event()

    def check() -> None:
        if stopping.is_set():
            raise Stopped

    def keep_reporting() -> None:
        with suppress(Stopped), interrupted_by(check):
            for second in itertools.count():
                try:
                    reporter.tick(second)
                except Exception as error:
                    logger.warning("The worker could not report, and will try again: %r", error)
                    connection.close()
                if stopping.wait(1):
                    break
        with suppress(DatabaseError):
            Worker.objects.filter(name=reporter.name).delete()
        connection.close()

    thread = threading.Thread(target=keep_reporting, name="reporter", daemon=True)
    thread.start()
    try:
        yield
    finally:
        stopping.set()
        thread.join()
