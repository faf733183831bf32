"""The arena's demo: pass as the default model, which judges by likelihood."""

from typing import Literal

from pydantic import BaseModel, Field

from treadle.sdk.catalogue import find_model
from treadle.sdk.demos import Allow, Demo, Visit, demos
from treadle.sdk.people import User
from treadle.sdk.projects import Project
from treadle_arena.agents import roster
from treadle_arena.games import lobby
from treadle_arena.models import Game, Version

GAME_COST = 5
REPLY_TOKENS = 24
THRESHOLD = 1.5


class Solo(BaseModel):
    mode: Literal["imitate", "referee"]
    turns: int = Field(1, le=3)


def agent_at(project: Project, user: User, mood: str = "", temperature: float | None = None) -> Version:
    """An agent made from the default model, so that no other is fetched or loaded."""
    model = find_model().name
    settings = {"name": f"{mood} {model[:40]}", "temperature": temperature, "max_tokens": REPLY_TOKENS}
    return roster.likelihood_judge(project, user, model, threshold=THRESHOLD, **settings)


def _start(visit: Visit, text: str) -> str:
    project = visit.sandbox()
    if game := Game.objects.filter(project=project, created_by=visit.user).exclude(state=Game.State.OVER).first():
        return game.get_absolute_url()
    visit.spend(GAME_COST)
    target = agent_at(project, visit.user)
    agent_at(project, visit.user, "Feverish", 1.5)  # So that the lobby has two to tell apart.
    return lobby.imitate(project, visit.user, target, turns=1).get_absolute_url()


demo = demos.offer(
    Demo(
        title="Pass as a model",
        summary="A Turing test turned round: a model asks you one question, and decides whether you are a copy of it.",
        button="Play a round",
        start=_start,
        allows=(
            Allow("POST projects/*/games", GAME_COST, Solo),
            Allow("POST games/*/messages", 2),
            Allow("POST games/*/guess"),
            Allow("POST games/*/leave"),
        ),
    )
)
