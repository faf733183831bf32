"""Every change to a job's state."""

import logging
from collections.abc import Iterable
from datetime import datetime, timedelta
from typing import Any
from uuid import UUID

from django.db import transaction
from django.db.models import F, QuerySet
from django.utils import timezone

from treadle.accounts.models import User
from treadle.errors import Refused
from treadle.jobs import hooks
from treadle.jobs.events import JobOut, announce
from treadle.jobs.fairness import Limits, Owner, fair_order, next_up
from treadle.jobs.kinds import JobKind, kinds
from treadle.jobs.models import Job, Lane
from treadle.projects.models import Project

logger = logging.getLogger(__name__)

LIMITS: dict[str, Limits] = {
    Lane.CLOCK: Limits(running=4, per_person=4, all_guests=4, per_group=4, all_groups=4),
    Lane.INTERACTIVE: Limits(running=40, per_person=4, all_guests=8, per_group=24, all_groups=28),
    Lane.BATCH: Limits(running=4, per_person=2, all_guests=1, per_group=2, all_groups=3),
}
MOST_WAITING = 50
MOST_FAILURES = 3


@transaction.atomic
def enqueue(
    kind: JobKind,
    arguments: dict[str, Any],
    *,
    user: User | None,
    project: Project | None = None,
    topic: str = "",
    due_at: datetime | None = None,
) -> Job:
    """Queue a job, to start once the transaction commits and `due_at` has come."""
    hooks.work_requested.send(Job, user=user)
    if user and _waiting(kind.lane).filter(user=user).count() >= MOST_WAITING:
        raise Refused(f"You already have {MOST_WAITING} jobs waiting. Let some finish, or cancel them.", 429)
    job = Job.objects.create(
        kind=kind.name,
        lane=kind.lane,
        arguments=arguments,
        user=user,
        project=project,
        topic=topic,
        due_at=due_at or timezone.now(),
    )
    _wake(job.lane)
    return job


@transaction.atomic
def claim(lane: str) -> Job | None:
    """Mark the lane's next job as running, and return it. None if no job may start now."""
    waiting, running = _lane_contents(lane)
    index = next_up([owner for _, owner in waiting], running, LIMITS[lane])
    if index is None:
        return None
    now = timezone.now()
    chosen = Job.objects.filter(pk=waiting[index][0])
    if not chosen.filter(state=Job.State.QUEUED).update(
        state=Job.State.RUNNING, claims=F("claims") + 1, started_at=now, heartbeat_at=now
    ):
        return None
    job = chosen.select_related("user", "project").get()
    if job.claims == 1:
        hooks.job_started.send(Job, job=job)
    announce(job)
    if len(waiting) > 1:
        _wake(lane)
    return job


@transaction.atomic
def end(job: Job, state: Job.State, message: str = "", result: Any = None) -> None:
    if _update(job, state=state, message=message, result=result, finished_at=timezone.now()):
        hooks.job_ended.send(Job, job=job)
        details = {"event": "job", "job": str(job.pk), "kind": job.kind, "state": state.value, "user": job.user_id}
        logger.info("Job %(job)s (%(kind)s): %(state)s", details, extra=details)
        kind = kinds().get(job.kind)
        if state != Job.State.DONE and kind and kind.abandon:
            kind.abandon(job)


@transaction.atomic
def requeue(job: Job, seconds: float = 0, failed: str = "") -> None:
    """Put a running job back in the queue.

    Give `failed` if it was interrupted. After three interruptions in a row, the job fails with that message.
    """
    if job.if_unchanged().filter(cancelling=True).exists():
        end(job, Job.State.CANCELLED)
    elif failed and job.failures + 1 >= MOST_FAILURES:
        end(job, Job.State.FAILED, failed)
    else:
        due_at = timezone.now() + timedelta(seconds=seconds)
        _update(job, state=Job.State.QUEUED, due_at=due_at, failures=job.failures + 1 if failed else 0)


@transaction.atomic
def cancel(job: Job) -> None:
    """A waiting job ends now, and a running one at its next checkpoint."""
    Job.objects.filter(pk=job.pk, state__in=Job.OPEN).update(cancelling=True)
    job.refresh_from_db()
    if job.state == Job.State.QUEUED:
        end(job, Job.State.CANCELLED)


def can_retry(job: Job) -> bool:
    kind = kinds().get(job.kind)
    stopped = job.state in (Job.State.FAILED, Job.State.CANCELLED)
    return (
        stopped
        and kind is not None
        and (kind.abandon is None or kind.retryable)
        and (not job.user or job.user.is_active)
    )


@transaction.atomic
def retry(job: Job) -> None:
    """Queue a failed or cancelled job again. It keeps its id, so pages that follow it see it run."""
    fresh = {"cancelling": False, "failures": 0, "progress": None, "message": "", "finished_at": None}
    if not (can_retry(job) and _update(job, state=Job.State.QUEUED, due_at=timezone.now(), **fresh)):
        raise Refused("Only a failed or cancelled job can be retried, and only if its work was not discarded.", 409)
    _wake(job.lane)


def describe(job: Job) -> JobOut:
    return JobOut.of(job, _position(job))


def wake_due_lanes(lanes: Iterable[str] = LIMITS) -> None:
    for lane in lanes:
        if _waiting(lane).exists():
            _wake(lane)


def _position(job: Job) -> int | None:
    """The job's place in its lane's queue, from 1. None unless it is waiting and due."""
    if job.state != Job.State.QUEUED or job.due_at > timezone.now():
        return None
    waiting, running = _lane_contents(job.lane)
    order = [waiting[index][0] for index in fair_order([owner for _, owner in waiting], running)]
    return order.index(job.pk) + 1 if job.pk in order else None


def _update(job: Job, **changes: Any) -> bool:
    """Store and announce the changes. Returns False if someone else has changed the job's state first."""
    if not job.if_unchanged().update(**changes):
        return False
    for name, value in changes.items():
        setattr(job, name, value)
    announce(job, _position(job))
    return True


def _waiting(lane: str) -> QuerySet[Job]:
    """Jobs that are due. Those of an uninstalled plugin are left out, and stay queued until it is installed again."""
    return Job.objects.filter(state=Job.State.QUEUED, lane=lane, due_at__lte=timezone.now(), kind__in=kinds())


def _lane_contents(lane: str) -> tuple[list[tuple[UUID, Owner]], list[Owner]]:
    """The waiting jobs with their owners, oldest first, and the owners of the running jobs."""
    running = _with_owners(Job.objects.filter(state=Job.State.RUNNING, lane=lane))
    return _with_owners(_waiting(lane).order_by("due_at")), [owner for _, owner in running]


def _with_owners(jobs: QuerySet[Job]) -> list[tuple[UUID, Owner]]:
    def owner(user: int | None, user_kind: str | None, project: UUID | None, kind: str) -> Owner:
        if user is None:
            return Owner("group", project or kind)
        return Owner("guest" if user_kind == User.Kind.GUEST else "member", user)

    return [(row[0], owner(*row[1:])) for row in jobs.values_list("id", "user", "user__kind", "project", "kind")]


def _wake(lane: str) -> None:
    from treadle.jobs.broker import wake  # Celery takes a while to import, and most commands never need it.

    transaction.on_commit(lambda: wake(lane), robust=True)
