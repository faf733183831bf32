"""Who judges, what they are shown next, and how much is left."""

import math
import random
from dataclasses import dataclass
from typing import Literal
from uuid import UUID

from django.db import transaction
from django.db.models import Q, QuerySet

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle_competitions.judge import schemas
from treadle_competitions.models import Ballot, Participant, Role, Round
from treadle_competitions.science.pairs import next_showing
from treadle_competitions.science.rules import split_spaces
from treadle_competitions.science.terms import Terms

Voice = Literal["judge", "audience"]


@dataclass(frozen=True)
class Progress:
    done: int
    remaining: int


def voice_of(terms: Terms, seat: Participant | None) -> Voice | None:
    """What a signed-in watcher's votes count as, if they have any."""
    if seat and seat.team and seat.team.disqualified:
        return None
    role = seat.role if seat else None
    if terms.has_judges and (role == Role.JUDGE or (role == Role.PLAYER and terms.players_judge)):
        return "judge"
    return "audience" if terms.audience_vote else None


def require_voice(round_: Round) -> Voice:
    """For a round from `round_for`."""
    if not (voice := voice_of(round_.terms, round_.competition.seat)):
        raise Refused("You are not a judge of this round, and it has no audience vote.", 403)
    if round_.phase != Round.Phase.JUDGING:
        raise Refused("This round is not being judged now.", 409)
    return voice


@transaction.atomic
def next_ballot(round_: Round, user: User) -> tuple[Ballot | None, Progress]:
    """The same ballot until it is cast, so that nobody can shop for a pair."""
    audience = require_voice(round_) == "audience"
    Round.objects.select_for_update(no_key=True).get(pk=round_.pk)
    seat, terms = round_.competition.seat, round_.terms
    entries = [entry for entry, team in _judged(round_) if not (seat and team and team == seat.team_id)]
    size = 1 if terms.decided_by == "rubric" and not audience else 2
    panel = _standing(round_).filter(audience=audience)
    own = list(panel.filter(judge=user))
    done = sum(ballot.cast_at is not None for ballot in own)
    progress = Progress(done, max(0, _quota(terms, len(entries), size) - done))
    if waiting := next((ballot for ballot in own if not ballot.cast_at), None):
        return waiting, progress
    shown = [pair[:size] for pair in panel.filter(voided_at=None).values_list("left", "right")]
    seen = [(ballot.left_id, ballot.right_id)[:size] for ballot in own]
    showing = next_showing(entries, size, shown, seen, random.SystemRandom()) if progress.remaining else None
    if not showing:
        return None, progress
    sides = dict(zip(("left_id", "right_id"), showing, strict=False))
    return round_.ballots.create(judge=user, audience=audience, **sides), progress


def judging_progress(round_: Round) -> Progress:
    """Of the judges, not the audience."""
    terms, teams = round_.terms, [team for _, team in _judged(round_)]
    size = 1 if terms.decided_by == "rubric" else 2
    voters = list(_standing(round_).filter(audience=False).exclude(cast_at=None).values_list("judge", flat=True))
    remaining = 0
    for seat in Participant.objects.filter(competition=round_.competition_id, approved=True).select_related("team"):
        if voice_of(terms, seat) == "judge":
            others = len(teams) - (seat.team_id is not None and seat.team_id in teams)
            remaining += max(0, _quota(terms, others, size) - voters.count(seat.user_id))
    return Progress(len(voters), remaining)


def _quota(terms: Terms, entries: int, size: int) -> int:
    return entries if size == 1 else min(terms.ballots, math.comb(entries, 2))


def _judged(round_: Round) -> list[tuple[UUID, UUID | None]]:
    """Entries with their teams, less the disqualified and those that handed nothing in."""
    entries = round_.entries.filter(Q(team=None) | Q(team__disqualified=""), records__tokens__gt=0)
    return list(entries.values_list("id", "team").distinct())


def _standing(round_: Round) -> QuerySet[Ballot]:
    entries = [entry for entry, _ in _judged(round_)]
    return round_.ballots.filter(Q(right=None) | Q(right__in=entries), left__in=entries)


def describe_next_ballot(round_: Round, user: User) -> schemas.BallotOut:
    """Texts alone: no name, no bits, and no sign of what was typed."""
    ballot, progress = next_ballot(round_, user)
    entries = [entry for entry in (ballot.left, ballot.right) if entry] if ballot else []
    return schemas.BallotOut(
        id=ballot.pk if ballot else None,
        entries=[
            schemas.Shown(prompt=split_spaces(each.prompt)[0], side=each.side, text=each.text) for each in entries
        ],
        rubric=round_.terms.rubric if len(entries) == 1 else [],
        done=progress.done,
        remaining=progress.remaining,
    )
