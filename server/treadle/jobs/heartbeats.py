"""Telling live workers from dead ones. A worker stamps its running jobs, and a job with an old stamp is requeued."""

from datetime import timedelta

from django.utils import timezone

from treadle.jobs import queue, runner
from treadle.jobs.models import Job

BEAT_SECONDS = 2
SILENCE = timedelta(seconds=10)


def beat() -> None:
    if ids := [run.job.pk for run in list(runner.active)]:
        Job.objects.filter(pk__in=ids, state=Job.State.RUNNING).update(heartbeat_at=timezone.now())


def stop_unwanted_runs() -> None:
    """Stop this process's runs whose jobs were cancelled or given to another worker."""
    if runs := list(runner.active):
        rows = Job.objects.filter(pk__in=[run.job.pk for run in runs], state=Job.State.RUNNING, cancelling=False)
        wanted = set(rows.values_list("id", "claims"))
        for run in runs:
            if (run.job.pk, run.job.claims) not in wanted:
                run.wanted = False


def recover(silence: timedelta = SILENCE) -> None:
    """Requeue the jobs of dead workers. This process's own are left alone, even if their stamps are late."""
    own = {(run.job.pk, run.job.claims) for run in list(runner.active)}
    for job in Job.objects.filter(state=Job.State.RUNNING, heartbeat_at__lte=timezone.now() - silence):
        if (job.pk, job.claims) not in own:
            queue.requeue(job, failed=runner.INTERRUPTED)
