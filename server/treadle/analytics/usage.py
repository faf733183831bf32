"""Recording events."""

from typing import Any

from treadle.accounts.models import User, Visitor
from treadle.analytics.models import Reading, Usage, Who
from treadle.jobs.models import Job
from treadle.projects.models import Project


def record_usage(
    user: Visitor | None,
    plugin: str,
    kind: str,
    *,
    project: Project | None = None,
    tool: str = "",
    model: str = "",
    tokens: int = 0,
    amount: float = 0,
) -> None:
    person = user if isinstance(user, User) else None
    Usage.objects.create(
        user=person,
        project=project,
        who=_who(person, project),
        plugin=plugin,
        kind=kind,
        tool=tool,
        model=model,
        tokens=tokens,
        amount=amount,
    )


def reading_of(job: Job, kind: str, **counts: Any) -> Reading:
    """An unsaved measurement of `job`."""
    return Reading(
        user_id=job.user_id,
        project_id=job.project_id,
        who=_who(job.user, job.project),
        plugin=job.kind.partition(".")[0][:40],
        kind=kind,
        tool=job.kind,
        **counts,
    )


def _who(user: User | None, project: Project | None) -> str:
    if user and user.is_guest:  # A guest's action counts as real use, even in a sample project.
        return Who.GUEST
    if (user and user.is_bot) or (project and project.is_sample):
        return Who.SAMPLE
    return user.kind if user else Who.NOBODY
