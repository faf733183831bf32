from typing import Literal
from uuid import UUID

from ninja import Schema
from pydantic import Field

from treadle_arena.models import Game
from treadle_arena.science.transcript import Arm


class NewGame(Schema):
    mode: Game.Mode
    seat: Literal["judge", "twin"] = Field("judge", description='In the mode "twins".')
    imitator: UUID | None = Field(None, description='In the modes "twins" and "referee".')
    target: UUID | None = Field(
        None, description='In the modes "referee" and "imitate", where the default model is the default.'
    )
    turns: int = Field(2, ge=1, le=10)


class NewMessage(Schema):
    text: str


class NewGuess(Schema):
    arm: Arm
