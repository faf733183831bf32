from typing import Any

from django.apps import AppConfig

from treadle.projects.signals import project_deleting


class JobsConfig(AppConfig):
    name = "treadle.jobs"

    def ready(self) -> None:
        project_deleting.connect(_cancel_jobs)


def _cancel_jobs(project: Any, **signal: Any) -> None:
    from treadle.jobs.models import Job
    from treadle.jobs.queue import cancel

    for job in Job.objects.filter(project=project, state__in=Job.OPEN):
        cancel(job)
