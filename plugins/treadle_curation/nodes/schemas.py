"""What the API for nodes takes and gives."""

from typing import Any

from ninja import Field, Schema

from treadle_curation.schemas import NodeId
from treadle_curation.science.formats.records import LONGEST_COMMENT, MOST_TAGS, Tag


class NodeChange(Schema):
    tags: list[Tag] | None = Field(None, max_length=MOST_TAGS)
    chapter: str | None = Field(None, max_length=100, description="The title of a chapter that begins here")


class NewComment(Schema):
    text: str = Field(min_length=1, max_length=LONGEST_COMMENT)


class Marks(Schema):
    nodes: list[NodeId] = Field(min_length=1, max_length=100)
    satisfactory: bool | None = None
    bookmarked: bool | None = None
    hidden: bool | None = None
    continued: bool | None = Field(None, description="False stops a continued draft from counting as satisfactory")


class NodeTokens(Schema):
    settings: dict[str, Any] | None = Field(description="How it was drawn")
    spans: list[dict[str, Any]]
    alternatives: list[list[tuple[int, str, float]]]
