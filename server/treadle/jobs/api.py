from uuid import UUID

from ninja import Router

from treadle.accounts.authentication import ANYONE, Request
from treadle.errors import Refused
from treadle.jobs import queue
from treadle.jobs.access import job_for
from treadle.jobs.events import JobOut
from treadle.jobs.kinds import kinds
from treadle.projects.access import project_for
from treadle.projects.models import Role

router = Router()


@router.get("/{uuid:job_id}", response=JobOut, auth=ANYONE)
def get_job(request: Request, job_id: UUID) -> JobOut:
    return queue.describe(job_for(request.user, job_id))


@router.post("/{uuid:job_id}/cancel", response=JobOut)
def cancel_job(request: Request, job_id: UUID) -> JobOut:
    """Whoever started a job can cancel it, and so can the editors of its project or, outside one, an admin."""
    job = job_for(request.user, job_id)
    if job.kind in kinds() and not kinds()[job.kind].cancellable:
        raise Refused("This job cannot be cancelled.", 409)
    if job.user_id != request.user.pk:
        if job.project_id:
            project_for(request.user, job.project_id, Role.EDITOR)
        elif not request.user.is_admin:
            raise Refused("Only whoever started this job can cancel it, or the admin.", 403)
    queue.cancel(job)
    return queue.describe(job)
