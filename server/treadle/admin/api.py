"""The admin's API. It answers 404 to anyone else."""

from datetime import datetime
from typing import Annotated
from uuid import UUID

from django.db import transaction
from django.db.models import QuerySet
from django.http import Http404
from django.shortcuts import get_object_or_404
from ninja import Field, Router, Schema
from ninja.pagination import LimitOffsetPagination, paginate

from treadle.accounts.audit import audit
from treadle.accounts.authentication import Request, require_admin
from treadle.accounts.models import AuditEntry, Policy, User
from treadle.addresses import shareable_url
from treadle.admin import people, plugins
from treadle.admin.jobs import JobOverview, can_cancel, jobs_in, overview
from treadle.admin.people_views import person_for
from treadle.analytics import api as analytics
from treadle.errors import Refused
from treadle.jobs import queue
from treadle.jobs.models import Job
from treadle.plugins.discovery import installed
from treadle.projects.api import Link
from treadle.revisions import Revised

router = Router()
router.add_router("dashboards", analytics.router)

MOST_JOBS = 100
Quota = Annotated[int, Field(ge=0, le=2 * 10**9)]


class Paged(LimitOffsetPagination):
    class Input(LimitOffsetPagination.Input):
        limit: int = Field(100, ge=1, le=1000)
        offset: int = Field(0, ge=0, le=10**9)


class Quotas(Schema):
    daily_tokens: Quota | None = None
    daily_minutes: Quota | None = None


class QuotaChange(Quotas, Revised):
    pass


class PolicyChange(QuotaChange):
    sign_up: Policy.SignUp


class PersonOut(Quotas):
    id: int
    username: str
    kind: User.Kind
    is_admin: bool
    is_active: bool
    joined_at: datetime


class PersonChange(Schema):
    suspended: bool | None = None
    is_admin: bool | None = None


class Switch(Schema):
    on: bool


class AuditOut(Schema):
    at: datetime
    by: str | None = Field(None, alias="user.username")
    text: str


@router.get("/people", response=list[PersonOut])
@paginate(Paged)
def list_people(request: Request) -> QuerySet[User]:
    require_admin(request.user)
    return people.listed_accounts()


@router.patch("/people/{int:user_id}", response=PersonOut)
@transaction.atomic
def change_person(request: Request, user_id: int, body: PersonChange) -> User:
    person = person_for(request, user_id)
    if body.is_admin is not None:
        people.set_admin(request.user, person, body.is_admin)
    if body.suspended is not None:
        people.suspend(request.user, person, body.suspended)
    return person


@router.put("/people/{int:user_id}/quotas")
def set_quotas(request: Request, user_id: int, body: QuotaChange) -> None:
    """Set one person's quotas. Null means the default for everyone."""
    people.set_quotas(request.user, person_for(request, user_id), body.daily_tokens, body.daily_minutes, body.revision)


@router.post("/invitations", response=Link)
def invite_someone(request: Request) -> Link:
    """A link that creates one account."""
    require_admin(request.user)
    return Link(url=shareable_url(request, people.invite(request.user)))


@router.delete("/invitations")
def withdraw_all_invitations(request: Request) -> None:
    """Stop the admins' unused links from working. A project's own are withdrawn in its settings."""
    require_admin(request.user)
    people.withdraw_invitations(request.user)


@router.put("/policy")
def set_policy(request: Request, body: PolicyChange) -> None:
    """Who can join, and everyone's quotas. Null means no limit."""
    require_admin(request.user)
    people.set_policy(request.user, body.sign_up, body.daily_tokens, body.daily_minutes, body.revision)


@router.put("/plugins/{slug:plugin}")
def switch_plugin(request: Request, plugin: str, body: Switch) -> None:
    """Switch a plugin on or off for everyone. Its data and each project's own setting are kept."""
    require_admin(request.user)
    if plugin not in installed():
        raise Http404
    plugins.switch(request.user, installed()[plugin], body.on)


@router.get("/jobs", response=list[JobOverview])
def list_jobs(request: Request, state: Job.State | None = None) -> list[JobOverview]:
    """The latest 100 jobs."""
    require_admin(request.user)
    return [overview(job, request.user) for job in jobs_in(state or "")[:MOST_JOBS]]


@router.post("/jobs/{uuid:job_id}/cancel", response=JobOverview)
@transaction.atomic
def cancel_any_job(request: Request, job_id: UUID) -> JobOverview:
    job = _job_for(request, job_id)
    if not can_cancel(job):
        raise Refused("This job has ended, or is one that other people's work depends on.", 409)
    queue.cancel(job)
    audit(request.user, f"cancelled the job {job.pk} ({job.kind})")
    return overview(job, request.user)


@router.post("/jobs/{uuid:job_id}/retry", response=JobOverview)
@transaction.atomic
def retry_job(request: Request, job_id: UUID) -> JobOverview:
    job = _job_for(request, job_id)
    queue.retry(job)
    audit(request.user, f"retried the job {job.pk} ({job.kind})")
    return overview(job, request.user)


@router.get("/audit", response=list[AuditOut])
@paginate(Paged)
def list_audit_entries(request: Request) -> QuerySet[AuditEntry]:
    """The audit log, newest first."""
    require_admin(request.user)
    return AuditEntry.objects.select_related("user").order_by("-id")


def _job_for(request: Request, job_id: UUID) -> Job:
    require_admin(request.user)
    return get_object_or_404(Job, pk=job_id)
