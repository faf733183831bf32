from typing import Annotated

from ninja import Schema
from pydantic import Field

from treadle.sdk.revisions import Revised
from treadle_party.science.games import DEFAULT_GAMES, GameName


class NewRoom(Schema):
    model: str = ""
    """A model that runs on the server. Blank is the default one."""


class RoomOut(Schema):
    id: str
    code: str
    url: str


class NewSettings(Revised):
    games: Annotated[list[GameName], Field(min_length=1, max_length=8)] = list(DEFAULT_GAMES)
    own_prompts: Annotated[str, Field(max_length=8000)] = ""
    team_size: Annotated[int, Field(ge=1, le=3)] = 1
    bots: bool = True
    masked: bool = True
    aloud: bool = False


class Switch(Schema):
    on: bool


class SceneAt(Schema):
    round: int
    position: int


class Nickname(Schema):
    name: Annotated[str, Field(max_length=200)]
