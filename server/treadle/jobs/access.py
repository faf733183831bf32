"""Who may see a job."""

from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from treadle.accounts.models import Visitor
from treadle.jobs.models import Job
from treadle.live.topics import can_subscribe
from treadle.projects.access import project_for


def job_for(user: Visitor, job_id: UUID) -> Job:
    """A job is visible to its topic's subscribers; without a topic, to its project; without either, to its user."""
    job = get_object_or_404(Job, pk=job_id)
    if job.topic:
        visible = bool(can_subscribe(user, job.topic))
    elif job.project_id:
        visible = bool(project_for(user, job.project_id))
    else:
        visible = user.pk is not None and user.pk == job.user_id
    if not visible:
        raise Http404
    return job
