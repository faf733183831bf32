"""Making, publishing, closing and deleting studies."""

from itertools import product

from django.db import transaction

from treadle.sdk.catalogue import CatalogueModel, find_model
from treadle.sdk.errors import Refused
from treadle.sdk.jobs import cancel
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity, record_usage
from treadle_arena import roster, tournaments
from treadle_competitions.sdk import entries
from treadle_competitions.sdk.science import new_seed
from treadle_competitions.sdk.scorers import Likelihood
from treadle_studies import attempts, running
from treadle_studies.access import PLUGIN
from treadle_studies.changes import changing
from treadle_studies.designs import MOST_BOTS, STOCK_JUDGE, STOCK_THRESHOLD, BotDesign, Comparison
from treadle_studies.models import Attempt, Reply, Study
from treadle_studies.scoring import scorer_of

MOST_BOT_PIECES = 5000


def local_model(name: str) -> CatalogueModel:
    if not (model := find_model(name)).is_local:
        raise Refused(entries.NEEDS_LOCAL_MODEL)
    return model


def found(project: Project, user: User, kind: Study.Kind, design: dict[str, object], scorer_title: str) -> Study:
    study = Study.objects.create(
        project=project,
        created_by=user,
        kind=kind,
        title=str(design["title"]),
        stored_design=design,
        scorer_title=scorer_title,
        secret=new_seed(),
    )
    log_activity(project, user, f"started the study “{study.title}”", study.get_absolute_url())
    record_usage(user, PLUGIN, "study", project=project, tool=kind)
    return study


@transaction.atomic
def create(project: Project, user: User, design: Comparison) -> Study:
    models = list(dict.fromkeys(map(local_model, design.models)))
    design = design.model_copy(update={"models": [model.name for model in models], "seed": design.seed or new_seed()})
    if not design.scorer and (design.judged_by == "scorer" or design.bots):
        design.scorer = Likelihood(local_model(STOCK_JUDGE)).key
    scorer = scorer_of(project, design) if design.scorer else None
    if isinstance(scorer, Likelihood) and design.threshold is None:
        design.threshold = STOCK_THRESHOLD
    if design.judged_by == "scorer" and design.threshold is None:
        raise Refused("Give the score that meets the standard.")
    title = scorer.title if scorer else ""
    study = found(project, user, Study.Kind.COMPARISON, design.model_dump(exclude={"bots"}), title)
    for model in models:
        study.subjects.create(model=model)
    for bot in design.bots:
        _enlist(study, bot)
    running.start(study, user)
    return study


def add_bot(study: Study, user: User, design: BotDesign) -> None:
    with changing(study) as fresh:
        _enlist(fresh, design)
        running.start(fresh, user)


def resume(study: Study, user: User) -> None:
    with changing(study) as fresh:
        running.start(fresh, user)


def close(study: Study, user: User) -> None:
    """What was begun is kept, as censored if it has no verdict. What was never begun is no attempt."""
    with changing(study) as fresh:
        fresh.closed = True
        fresh.save(update_fields=["closed"])
        fresh.links.all().delete()
        fresh.attempts.filter(state=Attempt.State.WAITING).delete()
        for attempt in fresh.attempts.filter(state__in=Attempt.UNDECIDED):
            attempts.cut_short(attempt)
        if fresh.job:
            cancel(fresh.job)
        log_activity(study.project, user, f"closed the study “{study.title}”", study.get_absolute_url())


@transaction.atomic
def publish(study: Study, user: User, public: bool) -> None:
    if Study.objects.filter(pk=study.pk, published=not public).update(published=public):
        deed = "published" if public else "took back"
        log_activity(study.project, user, f"{deed} the study “{study.title}”", study.get_absolute_url())
    study.published = public


@transaction.atomic
def delete(study: Study, user: User) -> None:
    """With all that was written for it."""
    if study.job:
        cancel(study.job)
    for rung in study.rungs.select_related("version__agent"):
        if rung.version:
            roster.retire(rung.version.agent)
    entries.delete(study.attempts.values_list("entry", flat=True))
    entries.delete(Reply.objects.filter(rung__study=study).values_list("entry", flat=True))
    log_activity(study.project, user, f"deleted the study “{study.title}”")
    tournament = study.tournament
    study.delete()
    if tournament:
        tournaments.delete(tournament, user)


def _enlist(study: Study, design: BotDesign) -> None:
    plan = study.design
    if study.bots.count() >= MOST_BOTS:
        raise Refused(f"A study can have {MOST_BOTS} bots.", 409)
    if plan.judged_by != "raters" and not (plan.scorer and plan.threshold is not None):
        raise Refused("A bot cannot read the standard, so its study needs raters, or a scorer and a score to reach.")
    if not design.scorer:
        design = design.model_copy(update={"scorer": plan.scorer, "target": plan.target})
    title = scorer_of(study.project, design).title
    pieces = list(product(study.subjects.all(), range(len(plan.tasks)), range(design.repeats), design.ladder))
    if study.attempts.exclude(bot=None).count() + len(pieces) > MOST_BOT_PIECES:
        raise Refused(f"A study's bots can write {MOST_BOT_PIECES:,} pieces, and this one adds {len(pieces):,}.")
    bot = study.bots.create(number=study.bots.count() + 1, stored_design=design.model_dump(), scorer_title=title)
    Attempt.objects.bulk_create(
        Attempt(study=study, bot=bot, subject=subject, task=task, drafts=drafts, position=position)
        for position, (subject, task, _, drafts) in enumerate(pieces, 1)
    )
