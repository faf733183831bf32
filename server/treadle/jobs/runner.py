"""Running a claimed job, and recording how it ended: done, stopped, interrupted or failed."""

import logging
import threading
from contextlib import ExitStack
from typing import Any

from django.db import InterfaceError, OperationalError, connection

from treadle.errors import Refused
from treadle.jobs import hooks, queue
from treadle.jobs.kinds import Again, JobKind, kinds
from treadle.jobs.models import Job, Lane
from treadle.jobs.runs import Run
from treadle.subprocesses.child import Crashed
from treadle.subprocesses.compute import as_batch_work
from treadle.subprocesses.interrupts import Stopped, interrupted_by

logger = logging.getLogger(__name__)

INTERRUPTED = "The job was interrupted three times, so it was given up. Try again."
LATE, BROKE = "Stopped after its limit of", "Something broke on the server."
OWN_MESSAGES = (INTERRUPTED, LATE, BROKE)
"""Prefixes of the host's own failure messages. These hold no user's text, so the admin may read them."""

active: set[Run] = set()
"""The runs under way in this process."""
draining = threading.Event()
"""Set when the worker is stopping. Every run then stops at its next checkpoint, and its job goes back to the queue."""


def perform(job: Job) -> None:
    kind = kinds()[job.kind]
    run = Run(job, kind.seconds)
    active.add(run)
    run.wanted = not draining.is_set()
    try:
        result = _call(kind, run)
        if isinstance(result, Again):
            queue.requeue(job, result.seconds)
        else:
            queue.end(job, Job.State.DONE, result=result)
    except Stopped:
        if run.overdue:
            queue.end(job, Job.State.FAILED, f"{LATE} {kind.seconds:g} seconds.")
        else:
            queue.requeue(job)
    except (Crashed, OperationalError, InterfaceError) as error:
        logger.warning("Job %s (%s) was interrupted: %r", job.pk, job.kind, error)
        connection.close()  # If the database is still down, the sweeper requeues the job later.
        queue.requeue(job, failed=INTERRUPTED)
    except Refused as refusal:
        queue.end(job, Job.State.FAILED, refusal.message)
    except Exception:
        logger.exception("Job %s (%s) failed", job.pk, job.kind)
        queue.end(job, Job.State.FAILED, f"{BROKE} The admin's log has it as job {job.pk}.")
    finally:
        active.discard(run)


def drain() -> None:
    draining.set()
    for run in list(active):
        run.wanted = False


def _call(kind: JobKind, run: Run) -> Any:
    if kind.cancellable:  # Other people depend on jobs that cannot be cancelled, so a spent quota does not stop those.
        hooks.work_requested.send(Job, user=run.job.user)
    with ExitStack() as stack:
        for around in hooks.around_run:
            stack.enter_context(around(run.job))
        stack.enter_context(interrupted_by(run.check))
        if run.job.lane == Lane.BATCH:
            stack.enter_context(as_batch_work())
        return kind.work(run)
