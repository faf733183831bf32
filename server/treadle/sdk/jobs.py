"""Work that outlasts a request, and requests that are safe to repeat."""

from treadle.jobs.events import JobOut
from treadle.jobs.housekeeping import prune_log, tidy
from treadle.jobs.idempotency import once
from treadle.jobs.kinds import Again, JobKind
from treadle.jobs.models import Job, Lane
from treadle.jobs.queue import cancel, describe, enqueue
from treadle.jobs.runs import Run

__all__ = [
    "Again",
    "Job",
    "JobKind",
    "JobOut",
    "Lane",
    "Run",
    "cancel",
    "describe",
    "enqueue",
    "once",
    "prune_log",
    "tidy",
]
