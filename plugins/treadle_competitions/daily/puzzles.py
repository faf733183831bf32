"""Storing each day's puzzle, and having a bot set its par."""

from datetime import UTC, date

from django.core.cache import cache
from django.utils import timezone

from treadle.sdk.catalogue import CatalogueModel, fetch_model, find_model
from treadle.sdk.jobs import JobKind, Run, enqueue
from treadle.sdk.projects import Project
from treadle_competitions.models import RULES, DailyPuzzle, Entry
from treadle_competitions.play import desks
from treadle_competitions.science import daily

PAR_SECONDS = 600


def today() -> date:
    return timezone.now().astimezone(UTC).date()


def puzzle_of(day: date) -> DailyPuzzle:
    """The stored puzzle or, if nobody has played yet, an unsaved one that has no models."""
    if stored := DailyPuzzle.objects.filter(day=day).first():
        return stored
    puzzle = daily.puzzle_of(day)
    return DailyPuzzle(
        day=day,
        opening=puzzle.opening,
        theme_title=puzzle.theme.title,
        theme=puzzle.theme.text,
        stored_rules=RULES.dump_python(daily.rules_for(puzzle.theme), mode="json"),
    )


def open_today(house: Project) -> DailyPuzzle:
    """Store today's puzzle on the default models, unless it is stored already. The caller locks `house`."""
    puzzle = puzzle_of(today())
    if not puzzle.model_id:
        puzzle.model, puzzle.encoder = find_model(), find_model(kind=CatalogueModel.Kind.ENCODER)
        puzzle.save()
    # If the bot's job fails, a later player starts another.
    if puzzle.par is None and cache.add(f"competitions:par:{puzzle.day}", True, PAR_SECONDS):
        enqueue(par_job, {"day": puzzle.day.isoformat()}, user=None, project=house)
    return puzzle


def _set_par(run: Run) -> None:
    waiting = DailyPuzzle.objects.filter(day=run.arguments["day"], par=None)
    if not (puzzle := waiting.select_related("model", "encoder").first()):
        return
    for model in puzzle.model, puzzle.encoder:
        fetch_model(model, run.report)
    writer = puzzle.model.open(background=True)
    par = daily.par(writer, puzzle.encoder.weights, puzzle.opening, puzzle.theme, puzzle.rules, f"par {puzzle.day}")
    with run.saving():
        waiting.update(par=par)
        for entry in Entry.objects.select_for_update().filter(kind=Entry.Kind.DAILY, day=puzzle.day):
            desks.save_and_publish(entry)  # Their screens then ask for the par.


par_job = JobKind("competitions.par", _set_par, seconds=PAR_SECONDS, cancellable=False)
