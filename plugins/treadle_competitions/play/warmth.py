"""The warmth meter: how near an entry's text has come to its theme. It is read after a move, never before."""

from treadle.sdk.catalogue import fetch_model
from treadle.sdk.jobs import JobKind, Lane, Run, enqueue
from treadle_competitions.models import Entry
from treadle_competitions.play import desks
from treadle_competitions.play.ledgers import locked
from treadle_competitions.science import drift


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
            if line.ended:
                fresh.automatic_score = reading
            desks.save_and_publish(fresh)


warmth_job = JobKind("competitions.warmth", _measure, Lane.INTERACTIVE, cancellable=False)
