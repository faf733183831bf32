"""What the API for pieces takes and gives."""

from typing import Any
from uuid import UUID

from ninja import Field, Schema

from treadle.sdk.links import shareable_url
from treadle_curation.models import Piece
from treadle_curation.schemas import NodeId


class NewPiece(Schema):
    node: NodeId
    title: str = Field("", max_length=100)
    byline: str = Field("", max_length=100)
    passed_over: bool = Field(True, description="Show the drafts that were not taken, unless hidden or edited")
    multiverse: bool = Field(False, description="Also share every branch that was continued or marked satisfactory")
    earlier_versions: bool = Field(False, description="Let those drafts and branches show text that was edited out")
    revision: str | None = Field(None, description="A preview's. A piece that differs from that preview is refused.")


class PiecePreview(Schema):
    revision: str
    headline: str
    stretches: list[tuple[str, str]] = Field(description="The text, as origins and texts")
    passed_over: list[str] = Field(description="Every text that would be shown as a draft passed over")
    branches: list[str] = Field(description="The text of every shared node that is not on the path")


class PieceChange(Schema):
    offered: bool = Field(description="To the home page's gallery")


class PieceOut(Schema):
    id: UUID
    title: str
    headline: str
    offered: bool
    hidden: bool = Field(description="The admin has hidden it from the public")
    url: str = Field(alias="get_absolute_url")
    link: str = Field(description="Its full address, as other people's devices can open it")

    @staticmethod
    def resolve_link(piece: Piece, context: dict[str, Any]) -> str:
        return shareable_url(context["request"], piece.get_absolute_url())
