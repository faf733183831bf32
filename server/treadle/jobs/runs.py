"""The one wrapper around a job's work: heartbeat, progress, deadline, cancelling, retry and the error shown."""

import logging
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import InterfaceError, OperationalError, connection, transaction
from django.utils import timezone

from treadle.analytics.models import Reading
from treadle.analytics.usage import reading_of
from treadle.catalogue.metering import Meter, metered_by
from treadle.errors import Refused
from treadle.jobs import queue
from treadle.jobs.kinds import Again, kinds
from treadle.jobs.models import Job, Lane
from treadle.jobs.quotas import check_quotas
from treadle.subprocesses.child import Crashed
from treadle.subprocesses.interrupts import Stopped, interrupted_by

logger = logging.getLogger(__name__)

PROGRESS_SECONDS = 0.2
INTERRUPTED = "The job was interrupted three times, so it was given up. Try again."
LATE, BROKE = "Stopped after its limit of", "Something broke on the server."
OWN_MESSAGES = (INTERRUPTED, LATE, BROKE)
"""How the host's own messages begin. They quote nobody."""


class Run:
    """What a job's function is given."""

    def __init__(self, job: Job) -> None:
        self.job = job
        self.arguments: dict[str, Any] = job.arguments
        self.wanted = True
        self._kind = kinds()[job.kind]
        self._deadline = time.monotonic() + self._kind.seconds
        self._reported = 0.0

    def check(self) -> None:
        """Raise `Stopped` if the job should stop. Waiting for a model or for `compute` does this by itself."""
        if not self.wanted or draining.is_set() or time.monotonic() > self._deadline:
            raise Stopped

    def report(self, progress: float | None, message: str = "") -> None:
        """Show progress, from 0 to 1 or unknown. Call it as often as is handy."""
        self.check()
        ends = {progress, self.job.progress} & {None, 1}  # A stage's first and last reports always show.
        if ends or time.monotonic() - self._reported >= PROGRESS_SECONDS:
            self._reported = time.monotonic()
            self.job.progress, self.job.message = progress, message
            queue.held(self.job).update(progress=progress, message=message)
            queue.announce(self.job)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction that goes ahead only while this run still holds the job, so no result is stored twice."""
        with transaction.atomic():
            if not queue.held(self.job).update(heartbeat_at=timezone.now()):
                raise Stopped
            yield

    @contextmanager
    def _measured(self) -> Iterator[None]:
        job, meter, began = self.job, Meter(), time.monotonic()
        try:
            with metered_by(meter):
                yield
        finally:
            readings = [reading_of(job, Reading.Kind.WORK, amount=time.monotonic() - began)]
            for model, tokens in meter.totals().items():
                readings.append(reading_of(job, Reading.Kind.TOKENS, model=model, tokens=tokens))
            if meter.first_token_at and job.lane == Lane.INTERACTIVE and job.claims == 1:
                waited = meter.first_token_at - job.due_at.timestamp()
                readings.append(reading_of(job, Reading.Kind.FIRST_TOKEN, amount=waited))
            Reading.objects.bulk_create(readings)

    def perform(self) -> None:
        job = self.job
        active.add(self)
        try:
            if self._kind.cancellable:  # Other people's work depends on the rest.
                check_quotas(job.user)
            with self._measured(), interrupted_by(self.check):
                result = self._kind.work(self)
            if isinstance(result, Again):
                queue.requeue(job, result.seconds)
            else:
                queue.end(job, Job.State.DONE, result=result)
        except Stopped:
            if time.monotonic() > self._deadline:
                queue.end(job, Job.State.FAILED, f"{LATE} {self._kind.seconds:g} seconds.")
            else:
                queue.requeue(job)
        except (Crashed, OperationalError, InterfaceError) as error:
            logger.warning("Job %s (%s) was interrupted: %r", job.pk, job.kind, error)
            connection.close()  # If the database is still away, the sweeper puts the job back later.
            queue.requeue(job, failed=INTERRUPTED)
        except Refused as refusal:
            queue.end(job, Job.State.FAILED, refusal.message)
        except Exception:
            logger.exception("Job %s (%s) failed", job.pk, job.kind)
            queue.end(job, Job.State.FAILED, f"{BROKE} The admin's log has it as job {job.pk}.")
        finally:
            active.discard(self)


active: set[Run] = set()
draining = threading.Event()


def watch(beat: bool) -> None:
    """Tell this process's runs if they were cancelled or taken over and, on a `beat`, vouch for the rest."""
    if runs := list(active):
        rows = Job.objects.filter(pk__in=[run.job.pk for run in runs], state=Job.State.RUNNING)
        wanted = set(rows.filter(cancelling=False).values_list("id", "claims"))
        for run in runs:
            run.wanted &= (run.job.pk, run.job.claims) in wanted
        if beat:
            rows.update(heartbeat_at=timezone.now())
