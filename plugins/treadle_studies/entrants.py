"""Bots in competitions. They move through the same actions as people, so the same rules and ledger bind them."""

import secrets
from typing import Any

from django.db import transaction

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Again, JobKind, Lane, Run, enqueue
from treadle.sdk.people import User
from treadle_competitions import desks, joining, moves
from treadle_competitions.models import Competition, Entry, Role
from treadle_studies.designs import Choosing, Drafts
from treadle_studies.models import Entrant
from treadle_studies.science.bots import Strategy, choose
from treadle_studies.scoring import fetch_scorer, scorer_of, taste_of

POLL_SECONDS = 0.2


class EntrantDesign(Choosing):
    drafts: Drafts = 4


@transaction.atomic
def enter(competition: Competition, design: EntrantDesign) -> Entrant:
    scorer_of(competition.project, design)
    if competition.rounds.filter(stored_terms__sealed=False).exists():
        raise Refused("A bot plays only under sealed rules, and this competition has a round with open ones.")
    user = User(username=f"bot-{secrets.token_hex(6)}", kind=User.Kind.BOT)
    user.set_unusable_password()
    user.save()
    name = f"Bot {Entrant.objects.filter(team__competition=competition).count() + 1}"
    seat = joining.join(competition, user, Role.PLAYER, f"{name}: best of {design.drafts} every {design.interval}")
    assert seat.team
    return Entrant.objects.create(team=seat.team, stored_design=design.model_dump())


def wake(instance: Entry, created: bool, **signal: Any) -> None:
    """When a round opens an entry for a bot's team."""
    if created and instance.sealed and instance.team_id and Entrant.objects.filter(team=instance.team_id).exists():
        enqueue(entrant_job, {"entry": instance.pk}, user=None)


def _move(run: Run) -> Again | None:
    entry = Entry.objects.select_related("project", "team", "round").filter(pk=run.arguments["entry"]).first()
    if not entry or entry.line.ended or desks.barred(entry):
        return None
    line, design = entry.line, EntrantDesign(**Entrant.objects.get(team=entry.team).stored_design)
    if line.draw and not entry.drawing:
        scorer = scorer_of(entry.project, design)
        fetch_scorer(scorer, run.report)
        moves.decide(entry, None, line.move, choose(line, entry.drafts, taste_of(scorer, entry.prompt, design.target)))
        return Again()
    if not line.draw:
        moves.draw(entry, None, line.move, Strategy(design.drafts, design.interval).declaration(entry.rules, line))
    return Again(POLL_SECONDS)


entrant_job = JobKind("studies.entrant", _move, Lane.INTERACTIVE, cancellable=False)
