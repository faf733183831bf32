"""What pages and programs are told about a job."""

from typing import Any
from uuid import UUID

from ninja import Schema

from treadle.jobs.access import job_for
from treadle.jobs.models import Job
from treadle.live.events import publish
from treadle.live.topics import Topic


class JobOut(Schema):
    id: UUID
    kind: str
    state: Job.State
    position: int | None
    progress: float | None
    message: str
    result: Any

    @classmethod
    def of(cls, job: Job, position: int | None) -> "JobOut":
        return cls(position=position, **{name: getattr(job, name) for name in cls.model_fields if name != "position"})


job_topic = Topic("job", lambda user, key: job_for(user, UUID(key)))


def announce(job: Job, position: int | None = None) -> None:
    description = JobOut.of(job, position)
    job_topic.publish(job.pk, "job", description)
    if job.topic:
        publish(job.topic, "job", description)
