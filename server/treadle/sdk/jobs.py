"""Work that outlasts a request, and requests that are safe to repeat."""

from treadle.jobs.kinds import Again, JobKind
from treadle.jobs.models import Job, Lane
from treadle.jobs.queue import JobOut, cancel, describe, enqueue
from treadle.jobs.receipts import once
from treadle.jobs.runs import Run

__all__ = ["Again", "Job", "JobKind", "JobOut", "Lane", "Run", "cancel", "describe", "enqueue", "once"]
