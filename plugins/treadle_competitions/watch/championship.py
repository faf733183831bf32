"""Several rounds, added up."""

from dataclasses import dataclass

from treadle_competitions.models import Competition, Round
from treadle_competitions.science import ranks
from treadle_competitions.watch.standings import standings


@dataclass
class Total:
    team: str
    points: dict[int, int]
    """By round number."""
    total: int = 0
    bits: float = 0
    rank: int = 0


def championship(competition: Competition) -> list[Total]:
    """In each finished round, a ranked team gets one point, and one more for each team that finishes behind it."""
    teams = competition.teams.filter(members__approved=True, disqualified="")
    totals = {team.pk: Total(team.name, {}) for team in teams}
    for round_ in competition.rounds.filter(phase=Round.Phase.RESULTS):
        rows = {row.team_id: row for row in standings(round_, "public").rows if row.team_id and not row.disqualified}
        for team, own in totals.items():
            rank = rows[team].rank if team in rows else None
            points = 1 + sum(row.rank is None or row.rank > rank for row in rows.values()) if rank else 0
            own.points[round_.number] = points
            own.total += points
            own.bits += rows[team].bits if team in rows else 0
    for team, place in ranks.places({team: (own.total, own.bits) for team, own in totals.items()}).items():
        totals[team].rank = place
    return sorted(totals.values(), key=lambda own: own.rank)
