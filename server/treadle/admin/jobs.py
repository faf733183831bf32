"""Everyone's jobs, as far as the admin may see them."""

from contextlib import suppress
from datetime import datetime
from uuid import UUID

from django.db.models import QuerySet
from django.http import Http404
from ninja import Schema

from treadle.accounts.models import User
from treadle.jobs import queue
from treadle.jobs.access import job_for
from treadle.jobs.kinds import kinds
from treadle.jobs.models import Job
from treadle.jobs.runner import OWN_MESSAGES


class JobOverview(Schema):
    id: UUID
    kind: str
    lane: str
    state: Job.State
    by: str | None
    created_at: datetime
    due_at: datetime
    progress: float | None
    message: str
    can_cancel: bool
    can_retry: bool


def jobs_in(state: str) -> QuerySet[Job]:
    jobs = Job.objects.select_related("user").defer("arguments", "result").order_by("-created_at")
    return jobs.filter(state=state) if state else jobs


def can_cancel(job: Job) -> bool:
    return job.state in Job.OPEN and (job.kind not in kinds() or kinds()[job.kind].cancellable)


def overview(job: Job, admin: User) -> JobOverview:
    same = {name: getattr(job, name) for name in ("id", "kind", "lane", "state", "created_at", "due_at", "progress")}
    return JobOverview(
        **same,
        by=job.user.username if job.user else None,
        message=_message(job, admin),
        can_cancel=can_cancel(job),
        can_retry=queue.can_retry(job),
    )


def _message(job: Job, admin: User) -> str:
    """The job's message, if the admin may read it. A plugin's message can quote private text."""
    if not job.message or job.message.startswith(OWN_MESSAGES):
        return job.message
    with suppress(Http404):
        return job_for(admin, job.pk).message
    return (
        "It was refused, with a message that is private to those who can see the job."
        if job.state == Job.State.FAILED
        else ""
    )
