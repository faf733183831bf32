"""Casting votes, taking them back and voiding them."""

from collections.abc import Sequence
from uuid import UUID

from django.db import transaction
from django.shortcuts import get_object_or_404
from django.utils import timezone

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_competitions.access import PLUGIN
from treadle_competitions.judge.ballots import require_voter
from treadle_competitions.models import Round
from treadle_competitions.organise.audit_log import note
from treadle_competitions.watch.standings import publish_board, publish_board_soon

VOTE_COLUMNS = ["ballot", "judge", "audience", "left", "right", "verdict", "marks", "cast_at", "void_reason"]


@transaction.atomic
def cast(round_: Round, user: User, ballot_id: UUID, verdict: str = "", marks: Sequence[int] = ()) -> None:
    round_.phase = Round.objects.select_for_update(no_key=True).get(pk=round_.pk).phase
    voice = require_voter(round_)
    ballot = get_object_or_404(round_.ballots, pk=ballot_id, judge=user)
    if ballot.cast_at:
        raise Refused("You have already voted on this. Reload for the next.", 409)
    if ballot.right_id:
        if not verdict:
            raise Refused("Say which is better: left, right, or a tie.")
        ballot.verdict = verdict
    else:
        if len(marks) != len(round_.terms.rubric):
            raise Refused(f"Give one mark for each of the {len(round_.terms.rubric)} criteria.")
        ballot.marks = list(marks)
    ballot.cast_at = timezone.now()
    ballot.save()
    record_usage(user, PLUGIN, "vote", project=round_.competition.project, tool=voice)
    publish_board_soon(round_.pk)


@transaction.atomic
def take_back(round_: Round, user: User, ballot_id: UUID) -> None:
    """Withdraw one's own vote while judging is open. Its ballot is the next to be shown."""
    round_.phase = Round.objects.select_for_update(no_key=True).get(pk=round_.pk).phase
    require_voter(round_)
    ballot = get_object_or_404(round_.ballots, pk=ballot_id, judge=user)
    if ballot.voided_at:
        raise Refused("An organiser has voided that vote, so it cannot be cast again.", 409)
    ballot.verdict, ballot.marks, ballot.cast_at, ballot.taken_back = "", [], None, True
    ballot.save()
    publish_board_soon(round_.pk)


@transaction.atomic
def void(round_: Round, user: User, ballot_id: UUID, reason: str, whole_judge: bool = False) -> None:
    """The votes are kept, and no longer counted."""
    counted = round_.ballots.filter(voided_at=None).exclude(cast_at=None)
    ballot = get_object_or_404(counted, pk=ballot_id)
    chosen = counted.filter(judge=ballot.judge) if whole_judge and ballot.judge else counted.filter(pk=ballot.pk)
    count = chosen.update(voided_at=timezone.now(), void_reason=reason)
    judge = ballot.judge or "a former judge"
    note(round_.competition, user, f"Voided {count} of the votes by {judge} in round {round_.number}: {reason}")
    if round_.phase == Round.Phase.RESULTS:
        news = f"Round {round_.number}: Votes were voided, so the published results may have changed."
        note(round_.competition, user, news, announced=True)
    publish_board(round_.pk)


def raw_votes(round_: Round) -> list[dict[str, object]]:
    """Entries go by their pseudonyms, since an organiser may be a judge too."""
    ballots = round_.ballots.exclude(cast_at=None).order_by("cast_at")
    columns = ["id", "judge__username", "audience", "left__pseudonym", "right__pseudonym", *VOTE_COLUMNS[5:]]
    return [dict(zip(VOTE_COLUMNS, row, strict=True)) for row in ballots.values_list(*columns)]
