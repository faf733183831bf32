"""The warmth meter: how near an entry's text has come to its theme. It is read after a move, never before."""

from datetime import timedelta

from django.utils import timezone

from treadle.sdk.catalogue import fetch_model
from treadle.sdk.jobs import Job, JobKind, Lane, Run, enqueue
from treadle_competitions.models import Entry
from treadle_competitions.play import desks
from treadle_competitions.play.ledgers import locked
from treadle_competitions.science import drift

FAILED = "The warmth meter is not working."
MOST_RETRIES = 6


def measure_soon(entry: Entry) -> None:
    """Queue a reading of the meter. Before the first move it only loads the encoder, so that later ones are quick."""
    if entry.theme:
        enqueue(warmth_job, {"entry": entry.pk}, user=None, project=entry.project)


def _measure(run: Run) -> None:
    entries = Entry.objects.filter(pk=run.arguments["entry"])
    if not (entry := entries.select_related("encoder").first()) or not entry.encoder:
        return
    fetch_model(entry.encoder, run.report)
    line = entry.line
    reading = drift.warmth(entry.encoder.weights, entry.theme, line.text)
    with run.saving():
        if entries.select_for_update().exists() and (fresh := locked(entry.pk)).measured_steps < len(line.steps):
            fresh.warmth, fresh.measured_steps = [*fresh.warmth, reading], len(line.steps)
            if fresh.problem.startswith(FAILED):
                fresh.problem = ""
            if line.ended:
                fresh.automatic_score = reading
            desks.save_and_publish(fresh)


def _retry(job: Job) -> None:
    """Tell the players why the meter has stopped, and try again a few times."""
    if Entry.objects.select_for_update().filter(pk=job.arguments["entry"]).exists():
        entry = locked(job.arguments["entry"])
        entry.problem = f"{FAILED} {job.message}"
        desks.save_and_publish(entry)
        if (retries := job.arguments.get("retries", 0)) < MOST_RETRIES:
            due_at = timezone.now() + timedelta(seconds=2**retries)
            enqueue(warmth_job, job.arguments | {"retries": retries + 1}, user=None, project=job.project, due_at=due_at)


warmth_job = JobKind("competitions.warmth", _measure, Lane.INTERACTIVE, cancellable=False, abandon=_retry)
