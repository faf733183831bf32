"""The job that loads a study's models, and then has its bots write."""

from concurrent.futures import ThreadPoolExecutor
from functools import partial

from django.db import connection

from treadle.sdk.catalogue import fetch_model
from treadle.sdk.jobs import Again, Job, JobKind, Run, enqueue
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_arena.sdk import launch
from treadle_competitions.sdk.science import Dice, Line
from treadle_studies.access import PLUGIN
from treadle_studies.manage.locks import locked
from treadle_studies.manage.scorers import draft_scorer, fetch_scorer, pin
from treadle_studies.models import Attempt, Study
from treadle_studies.participants import attempts
from treadle_studies.science.bots import Strategy, curate
from treadle_studies.topics import study_topic

WAVE = 12


def is_running(study: Study) -> bool:
    return study.job is not None and study.job.state in (Job.State.QUEUED, Job.State.RUNNING)


def start(study: Study, user: User) -> None:
    """Queue the job of a locked study, unless it has one running."""
    if not is_running(study):
        study.job = enqueue(study_job, {"study": study.pk}, user=user, project=study.project)
        study.save(update_fields=["job"])


def _work(run: Run) -> Again | None:
    study = Study.objects.select_related("project").filter(pk=run.arguments["study"], closed=False).first()
    if study is None:
        return None
    _prepare(run, study)
    pieces = study.attempts.exclude(bot=None).select_related("bot", "subject__model")
    waiting = pieces.filter(state=Attempt.State.WAITING)
    if first := waiting.first():
        wave, total = list(waiting.filter(bot=first.bot, subject=first.subject)[:WAVE]), pieces.count()
        done = total - waiting.count()
        run.report(done / total or None, f"Writing pieces {done + 1:,} to {done + len(wave):,} of {total:,}")
        _write(run, study, wave)
        return Again()
    with run.saving(), locked(study) as fresh:  # Under the lock, so that a bot added just now is not left behind.
        if waiting.exists():
            return Again()
        fresh.job = None
        fresh.save(update_fields=["job"])
    return None


def _prepare(run: Run, study: Study) -> None:
    if study.ready:
        return
    if study.design.judged_by == "scorer":
        fetch_scorer(pin(study, study.design.scorer), run.report)
    for subject in study.subjects.filter(parameters=None).select_related("model"):
        fetch_model(subject.model, run.report)
        run.report(None, f"Loading {subject.model}")
        subject.parameters = subject.model.open(background=True).facts().parameters
        subject.save()
    study_topic.publish(study.pk, "changed")


def _write(run: Run, study: Study, wave: list[Attempt]) -> None:
    """Write pieces of one bot and one model, side by side."""
    design, bot, model = study.design, wave[0].bot, wave[0].subject.model
    assert bot
    chooser = pin(study, bot.design.scorer)
    judge, target = (pin(study, design.scorer), design.target) if design.scorer else (chooser, bot.design.target)
    for scorer in (chooser, judge):
        fetch_scorer(scorer, run.report)

    def piece(attempt: Attempt) -> tuple[Line, float]:
        prompt, strategy = design.tasks[attempt.task].prompt, Strategy(attempt.drafts or 1, bot.design.interval)
        rules, dice = design.rules(strategy.cost(design.length)), Dice(design.seed, f"{bot.number}/{attempt.position}")
        try:
            score_drafts = draft_scorer(chooser, prompt, bot.design.target)
            line = curate(model.open(background=True), prompt, rules, dice, strategy, score_drafts)
            return line, judge.score([line.text], prompt, target)[0]
        finally:
            connection.close()  # A scorer may have opened a connection on this thread.

    with ThreadPoolExecutor(WAVE) as pool:
        written = [call.result() for call in launch(pool, [partial(piece, attempt) for attempt in wave])]
    with run.saving(), locked(study):
        for attempt, (line, score) in zip(wave, written, strict=True):
            attempts.record(attempt, line, attempts.verdict_on(design, score), score)
        tokens = sum(line.generated for line, _ in written)
        record_usage(
            run.job.user, PLUGIN, "bot", project=study.project, model=model.name, tokens=tokens, amount=len(wave)
        )


def _paused(job: Job) -> None:
    study_topic.publish(job.arguments["study"], "changed")


study_job = JobKind("studies.run", _work, seconds=3600, abandon=_paused, retryable=True)
