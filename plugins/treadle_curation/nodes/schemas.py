"""What the API for nodes takes and gives."""

from ninja import Field, Schema

from treadle.sdk.revisions import Revised
from treadle_curation.schemas import Changed, NodeId
from treadle_curation.science.formats.records import LONGEST_COMMENT, MOST_TAGS, Settings, Tag
from treadle_curation.science.spans import Span


class NodeChange(Revised):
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


class Retraction(Schema):
    nodes: list[NodeId] = Field(min_length=1, max_length=100)


class Retracted(Changed):
    kept_for: list[str] = Field(description="The people who have built on the nodes that were not hidden")


class NodeDetails(Schema):
    id: int
    settings: Settings | None = Field(description="How it was drawn")
    spans: list[Span]
    alternatives: list[list[tuple[int, str, float]]]
    chapter: str
    tags: list[str] | None
    revision: str = Field(alias="notes_revision", description="Send it back to change the chapter or tags")
