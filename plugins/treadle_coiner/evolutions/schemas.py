"""What the API takes and gives for a run of the naming game."""

from uuid import UUID

from ninja import Field, Schema

from treadle_coiner.schemas import Seed, WithJob
from treadle_coiner.science.naming_game import Game, Network, Round


class NewEvolution(Schema):
    words: list[UUID] = Field(min_length=2, max_length=8)
    agents: int = Field(200, ge=10, le=5000)
    rounds: int = Field(300, ge=1, le=1000)
    network: Network = "complete"
    biased: bool = Field(True, description="Whether words are learnt in proportion to their guessability")
    committed: float = Field(0, ge=0, le=0.5, description="The share of agents who only ever say `championed`")
    championed: int = Field(0, ge=0, description="An index into `words`")
    established: int | None = Field(None, ge=0, description="The index of a word that all others start with")
    seed: Seed


class EvolutionOut(WithJob):
    url: str = Field(alias="get_absolute_url")
    words: list[str]
    game: Game
    rounds: list[Round]
