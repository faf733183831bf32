"""What a job's function is given: its arguments, and ways to report progress, to stop and to store results."""

import time
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.db import transaction
from django.utils import timezone

from treadle.jobs.events import announce
from treadle.jobs.models import Job
from treadle.subprocesses.interrupts import Stopped

PROGRESS_SECONDS = 0.2


class Run:
    """One call of a job's function."""

    def __init__(self, job: Job, seconds: float) -> None:
        self.job = job
        self.arguments: dict[str, Any] = job.arguments
        self.wanted = True
        """False once the job is cancelled or given to another worker, or this worker is stopping."""
        self._deadline = time.monotonic() + seconds
        self._reported_at = 0.0

    @property
    def overdue(self) -> bool:
        return time.monotonic() > self._deadline

    def check(self) -> None:
        """Raise `Stopped` if the job should stop. Waiting for a model or for `compute` does this by itself."""
        if not self.wanted or self.overdue:
            raise Stopped

    def report(self, progress: float | None, message: str = "") -> None:
        """Show progress: from 0 to 1, or None if unknown. Frequent calls are cheap, since most are skipped."""
        self.check()
        first_or_last_of_a_stage = {progress, self.job.progress} & {None, 1}
        if first_or_last_of_a_stage or time.monotonic() - self._reported_at >= PROGRESS_SECONDS:
            self._reported_at = time.monotonic()
            self.job.progress, self.job.message = progress, message
            self.job.if_unchanged().update(progress=progress, message=message)
            announce(self.job)

    @contextmanager
    def saving(self) -> Iterator[None]:
        """A transaction that goes ahead only while this run still holds the job, so no result is stored twice."""
        with transaction.atomic():
            if not self.job.if_unchanged().update(heartbeat_at=timezone.now()):
                raise Stopped
            yield
