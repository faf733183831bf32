"""What the API for pieces takes and gives."""

from uuid import UUID

from ninja import Field, Schema

from treadle_curation.schemas import NodeId


class NewPiece(Schema):
    node: NodeId
    title: str = Field("", max_length=100)
    byline: str = Field("", max_length=100)
    passed_over: bool = Field(True, description="Show the drafts that were not taken, unless hidden or edited")
    multiverse: bool = Field(False, description="Also share every branch that was continued or marked satisfactory")


class PieceChange(Schema):
    offered: bool = Field(description="To the home page's gallery")


class PieceOut(Schema):
    id: UUID
    title: str
    headline: str
    offered: bool
    url: str = Field(alias="get_absolute_url")
