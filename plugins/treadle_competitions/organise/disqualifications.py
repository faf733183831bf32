"""Disqualifying and reinstating teams."""

from django.db import transaction

from treadle.sdk.people import User
from treadle.sdk.revisions import check_revision
from treadle_competitions.models import Competition, Round, Team
from treadle_competitions.organise.audit_log import note
from treadle_competitions.play import desks
from treadle_competitions.play.ledgers import locked
from treadle_competitions.watch.standings import publish_board


@transaction.atomic
def disqualify(team: Team, user: User, reason: str, published: bool = False, revision: str | None = None) -> None:
    """An empty reason reinstates the team. Rounds whose results are out change only if `published` is true."""
    Competition.objects.select_for_update(no_key=True).get(pk=team.competition_id)
    team.refresh_from_db()
    check_revision(revision, team.revision)
    team.disqualified = reason
    team.save(update_fields=["disqualified"])
    entries = team.entries.exclude(disqualified=reason)
    if not published:
        entries = entries.exclude(round__phase=Round.Phase.RESULTS)
    news = f"{team.name} is disqualified: {reason}" if reason else f"{team.name} is reinstated."
    for number in entries.filter(round__phase=Round.Phase.RESULTS).values_list("round__number", flat=True):
        note(team.competition, user, f"Round {number}: The published results have changed.", announced=True)
    note(team.competition, user, news, announced=True)
    for entry_id in entries.values_list("id", flat=True):
        entry = locked(entry_id)
        entry.disqualified = reason
        desks.save_and_publish(entry)
        publish_board(entry.round_id)
