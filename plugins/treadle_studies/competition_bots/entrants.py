"""Bots in competitions. They move through the same actions as people, so the same rules and ledger bind them."""

import secrets
from typing import Any
from uuid import UUID

from django.db import transaction

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Again, Job, JobKind, Lane, Run, enqueue
from treadle.sdk.people import User
from treadle.sdk.projects import Project
from treadle.sdk.registries import pin_scorer, unpin_scorers
from treadle_competitions.sdk import entries, teams
from treadle_studies.manage.scorers import checked_scorer, draft_scorer, fetch_scorer
from treadle_studies.models import Entrant
from treadle_studies.science.bots import Strategy, choose
from treadle_studies.science.designs import Choosing, Drafts

POLL_SECONDS = 0.2


class EntrantDesign(Choosing):
    drafts: Drafts = 4


@transaction.atomic
def enter(project: Project, competition: teams.CompetitionView, design: EntrantDesign) -> Entrant:
    checked_scorer(project, design)
    if not competition.sealed:
        raise Refused("A bot plays only under sealed rules, and this competition has a round with open ones.")
    user = User(username=f"bot-{secrets.token_hex(6)}", kind=User.Kind.BOT)
    user.set_unusable_password()
    user.save()
    name = f"Bot {Entrant.objects.filter(team__in=competition.team_ids).count() + 1}"
    team_id = teams.add_team(competition.id, user, f"{name}: best of {design.drafts} every {design.interval}")
    return Entrant.objects.create(team_id=team_id, stored_design=design.model_dump())


def start_playing(entry: entries.EntryView, **signal: Any) -> None:
    """If a round has opened this entry for a bot's team, queue the job that plays it."""
    if entry.sealed and entry.team_id and Entrant.objects.filter(team=entry.team_id).exists():
        enqueue(entrant_job, {"entry": entry.id}, user=None)


def _move(run: Run) -> Again | None:
    entry_id = UUID(run.arguments["entry"])
    entry = entries.read_all([entry_id]).get(entry_id)
    if not entry or entry.line.ended or entry.closed:
        _unpin(run.job)
        return None
    if entry.barred:  # A paused round may resume, and a disqualified team may be reinstated.
        return Again(5)
    line, design = entry.line, EntrantDesign(**Entrant.objects.get(team=entry.team_id).stored_design)
    if line.draw and not entry.drawing:
        scorer = pin_scorer(
            Project.objects.get(pk=entry.project_id), design.scorer, _holder(run.job), "a bot in a round"
        )
        fetch_scorer(scorer, run.report)
        entries.decide(
            entry_id, None, line.move, choose(line, entry.drafts, draft_scorer(scorer, entry.prompt, design.target))
        )
        return Again()
    if not line.draw:
        entries.draw(entry_id, None, line.move, Strategy(design.drafts, design.interval).declaration(entry.rules, line))
    return Again(POLL_SECONDS)


def _holder(job: Job) -> str:
    return f"studies.entry:{job.arguments['entry']}"


def _unpin(job: Job) -> None:
    unpin_scorers(_holder(job))


entrant_job = JobKind("studies.entrant", _move, Lane.INTERACTIVE, cancellable=False, abandon=_unpin, retryable=True)
