"""Access checks. Pages, the API and sockets get the arena's objects only through these."""

from uuid import UUID

from treadle.sdk.people import Visitor
from treadle.sdk.projects import Role, item_for
from treadle_arena.models import Agent, Game, Tournament


def agent_for(user: Visitor, agent_id: UUID, role: Role = Role.VIEWER) -> Agent:
    return item_for(user, Agent, agent_id, role)


def tournament_for(user: Visitor, tournament_id: UUID, role: Role = Role.VIEWER) -> Tournament:
    return item_for(user, Tournament, tournament_id, role)


def game_for(user: Visitor, game_id: UUID, role: Role = Role.VIEWER) -> Game:
    return item_for(user, Game, game_id, role)
