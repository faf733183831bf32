"""The threads that run jobs and keep watch over them."""

import itertools
import logging
import threading
import time
from collections.abc import Iterator, Sequence
from contextlib import ExitStack, contextmanager, suppress
from datetime import timedelta
from typing import Any

from celery.worker import state
from django.contrib.sessions.models import Session
from django.db import close_old_connections, connection
from django.utils import timezone

from treadle.accounts.models import Invitation
from treadle.analytics.pulse import pulsing
from treadle.demos import guests
from treadle.jobs import queue, runs
from treadle.jobs.broker import app, wake
from treadle.jobs.models import Job, Lane, Receipt
from treadle.live.presence import forget_lapsed

logger = logging.getLogger(__name__)

TICK_SECONDS = 0.1
SILENCE = timedelta(seconds=15)
RECEIPTS_KEPT = timedelta(days=1)
DRAIN_SECONDS = 10

_room = {lane: threading.Semaphore(limits.running) for lane, limits in queue.LIMITS.items()}
_closing = threading.Event()


@app.task(name="treadle.turn")  # type: ignore[untyped-decorator]
def turn(lane: str) -> None:
    if _closing.is_set() or not _room[lane].acquire(blocking=False):
        return
    with ExitStack() as after:
        after.callback(close_old_connections)
        try:
            if job := queue.claim(lane):
                runs.Run(job).perform()
        finally:
            _room[lane].release()
        if job:
            queue.wake_due_lanes()


def recover(silence: timedelta = SILENCE) -> None:
    """Put back the jobs whose workers have gone quiet."""
    for job in Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lte=timezone.now() - silence):
        queue.requeue(job, failed=runs.INTERRUPTED)


def _tidy() -> None:
    now = timezone.now()
    Receipt.objects.filter(at__lt=now - RECEIPTS_KEPT).delete()
    Invitation.objects.filter(expires_at__lt=now).delete()
    Session.objects.filter(expire_date__lt=now).delete()
    guests.expire()


def _keep_watch(stopping: threading.Event) -> None:
    for tick in itertools.count():
        try:
            runs.watch(beat=tick % 30 == 0)
            if tick % 5 == 0:
                queue.wake_due_lanes()
            if tick % 30 == 0:
                recover()
                forget_lapsed()
            if tick % 36_000 == 0:
                _tidy()
        except Exception as error:
            logger.warning("The job sweeper failed, and will try again: %r", error)
            connection.close()
            stopping.wait(1)
        if stopping.wait(TICK_SECONDS):
            break
    connection.close()


def _until_shutdown(worker: Any) -> None:
    with suppress(SystemExit):
        worker.start()


@contextmanager
def working(
    lanes: Sequence[str] = (Lane.INTERACTIVE, Lane.BATCH), drain_seconds: float = DRAIN_SECONDS
) -> Iterator[None]:
    """Run a Celery worker on threads of this process.

    On leaving, jobs that people are waiting for get a little while to finish, and the rest go back to the queue.
    """
    worker = app.WorkController(
        pool_cls="threads",
        concurrency=sum(limits.running for limits in queue.LIMITS.values()) + len(queue.LIMITS),
        queues=list({*lanes, Lane.CLOCK}),  # Every worker takes clock jobs.
        without_gossip=True,
        without_mingle=True,
        without_heartbeat=True,
    )
    stopping = threading.Event()
    sweeper = threading.Thread(target=_keep_watch, args=[stopping], name="sweeper", daemon=True)
    celery = threading.Thread(target=_until_shutdown, args=[worker], name="celery", daemon=True)
    celery.start()
    sweeper.start()
    try:
        with pulsing(lanes, lambda: len(runs.active)):
            yield
    finally:
        _closing.set()
        deadline = time.monotonic() + drain_seconds
        while time.monotonic() < deadline and any(run.job.lane == Lane.INTERACTIVE for run in list(runs.active)):
            time.sleep(TICK_SECONDS)
        runs.draining.set()
        # Celery can hang if stopped from another thread, so it is asked to stop itself, and woken to notice.
        state.should_stop = 0
        with suppress(Exception):
            wake(lanes[0])
        celery.join(DRAIN_SECONDS)
        state.should_stop = None
        stopping.set()
        sweeper.join()
        runs.draining.clear()
        _closing.clear()
