"""Starting a comparison, adding bots to it, and closing it."""

from itertools import product

from django.db import transaction

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import cancel
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity
from treadle_competitions.sdk.science import new_seed
from treadle_competitions.sdk.scorers import Likelihood
from treadle_studies.comparisons import jobs
from treadle_studies.manage.lifecycle import add_study, local_model
from treadle_studies.manage.locks import locked
from treadle_studies.manage.scorers import checked_scorer, pin, unpin
from treadle_studies.models import Attempt, Study
from treadle_studies.participants import attempts
from treadle_studies.science.designs import MOST_BOTS, STOCK_JUDGE, STOCK_THRESHOLD, BotDesign, Comparison

MOST_BOT_PIECES = 5000


@transaction.atomic
def create(project: Project, user: User, design: Comparison) -> Study:
    models = list(dict.fromkeys(map(local_model, design.models)))
    design = design.model_copy(update={"models": [model.name for model in models], "seed": design.seed or new_seed()})
    if not design.scorer and (design.judged_by == "scorer" or design.bots):
        design.scorer = Likelihood(local_model(STOCK_JUDGE)).key
    scorer = checked_scorer(project, design) if design.scorer else None
    if isinstance(scorer, Likelihood) and design.threshold is None:
        design.threshold = STOCK_THRESHOLD
    if design.judged_by == "scorer" and design.threshold is None:
        raise Refused("Give the score that meets the standard.")
    title = scorer.title if scorer else ""
    study = add_study(project, user, Study.Kind.COMPARISON, design.model_dump(exclude={"bots"}), title)
    if scorer:
        pin(study, scorer.key)
    for model in models:
        study.subjects.create(model=model)
    for bot in design.bots:
        _add_bot(study, bot)
    jobs.start(study, user)
    return study


def add_bot(study: Study, user: User, design: BotDesign) -> None:
    with locked(study) as fresh:
        _add_bot(fresh, design)
        jobs.start(fresh, user)


def resume(study: Study, user: User) -> None:
    with locked(study) as fresh:
        jobs.start(fresh, user)


def close(study: Study, user: User) -> None:
    """Close a study. Begun pieces are kept, as censored if they have no verdict. The others are deleted."""
    with locked(study) as fresh:
        fresh.closed = True
        fresh.save(update_fields=["closed"])
        fresh.links.all().delete()
        unpin(fresh)
        fresh.attempts.filter(state=Attempt.State.WAITING).delete()
        for attempt in fresh.attempts.filter(state__in=Attempt.UNDECIDED):
            attempts.cut_short(attempt)
        if fresh.job:
            cancel(fresh.job)
        log_activity(study.project, user, f"closed the study “{study.title}”", study.get_absolute_url())


def _add_bot(study: Study, design: BotDesign) -> None:
    plan = study.design
    if study.bots.count() >= MOST_BOTS:
        raise Refused(f"A study can have {MOST_BOTS} bots.", 409)
    if plan.judged_by != "raters" and not (plan.scorer and plan.threshold is not None):
        raise Refused("A bot cannot read the standard, so its study needs raters, or a scorer and a score to reach.")
    if not design.scorer:
        design = design.model_copy(update={"scorer": plan.scorer, "target": plan.target})
    if not design.scorer or (design.scorer, design.target) != (plan.scorer, plan.target):
        checked_scorer(study.project, design)
    title = pin(study, design.scorer).title
    pieces = list(product(study.subjects.all(), range(len(plan.tasks)), range(design.repeats), design.ladder))
    if study.attempts.exclude(bot=None).count() + len(pieces) > MOST_BOT_PIECES:
        raise Refused(f"A study's bots can write {MOST_BOT_PIECES:,} pieces, and this one adds {len(pieces):,}.")
    bot = study.bots.create(number=study.bots.count() + 1, stored_design=design.model_dump(), scorer_title=title)
    Attempt.objects.bulk_create(
        Attempt(study=study, bot=bot, subject=subject, task=task, drafts=drafts, position=position)
        for position, (subject, task, _, drafts) in enumerate(pieces, 1)
    )
