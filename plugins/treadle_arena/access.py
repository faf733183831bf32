"""The only way to the arena's objects, for pages, the API and sockets alike."""

from uuid import UUID

from treadle.sdk.live import Topic
from treadle.sdk.people import Visitor
from treadle.sdk.projects import Role, item_for
from treadle_arena.models import Agent, Game, Tournament


def agent_for(user: Visitor, agent_id: UUID, role: Role = Role.VIEWER) -> Agent:
    return item_for(user, Agent, agent_id, role)


def tournament_for(user: Visitor, tournament_id: UUID, role: Role = Role.VIEWER) -> Tournament:
    return item_for(user, Tournament, tournament_id, role)


def game_for(user: Visitor, game_id: UUID, role: Role = Role.VIEWER) -> Game:
    return item_for(user, Game, game_id, role)


tournament_topic = Topic("tournament", lambda user, key: tournament_for(user, UUID(key)))
typing_topic = Topic("typing", tournament_topic.authorise)
"""Apart, since it speaks five times a second and a tournament's pages load its results again at each event."""
game_topic = Topic("game", lambda user, key: game_for(user, UUID(key)), presence=True)
