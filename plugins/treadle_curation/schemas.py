"""What the loom's API takes and gives."""

from datetime import datetime
from typing import Annotated, Any
from uuid import UUID

from ninja import Field, Schema
from pydantic import StringConstraints

from treadle.sdk.jobs import JobOut
from treadle.sdk.language import Boundary
from treadle.sdk.text import MAX_TEXT
from treadle_curation.science.foresight import Suggestion
from treadle_curation.science.formats.records import LONGEST_COMMENT, MOST_TAGS, Tag

MOST_DRAFTS = 16
MOST_TOKENS = 512
MOST_TYPED = 20_000

NodeId = Annotated[int, Field(ge=1, lt=2**63)]
Tokens = Annotated[list[Annotated[int, Field(ge=0, lt=2**31)]], Field(max_length=64)]


class NewTree(Schema):
    prompt: str = Field("", max_length=MAX_TEXT)
    title: str = Field("", max_length=100)
    model: str | None = Field(None, description="A name in the catalogue. The default model if left out.")


class TreeChange(Schema):
    title: Annotated[str, StringConstraints(strip_whitespace=True, min_length=1, max_length=100)]


class PromptChange(Schema):
    text: str = Field(max_length=MAX_TEXT)
    was: str = Field(description="The prompt that you saw, so that nobody else's change is overwritten")


class Reading(Schema):
    node: NodeId
    model: str | None = Field(None, description="A name in the catalogue. The tree's own model if left out.")


class Position(Reading):
    at: int | None = Field(None, ge=0, description="A character of the path to `node`. Its end if left out.")


class NewDraw(Position):
    drafts: int = Field(4, ge=1, le=MOST_DRAFTS)
    max_tokens: int = Field(32, ge=1, le=MOST_TOKENS)
    temperature: float = Field(1, ge=0, le=5)
    top_p: float = Field(1, gt=0, le=1)
    stop_at: Boundary = "none"
    stop: list[Annotated[str, Field(min_length=1, max_length=100)]] = Field([], max_length=8)
    doubt: float | None = Field(None, gt=0, le=20, description="End where the next token has this entropy, in bits")
    note: str = Field("", max_length=2000, description="Steering that the model sees and the reader does not")


class Typed(Position):
    text: str = Field(min_length=1, max_length=MOST_TYPED)


class Excerpt(Schema):
    """Characters of the path to a node, which keep their origin."""

    node: NodeId
    start: int = Field(ge=0)
    end: int = Field(ge=1)

    @property
    def length(self) -> int:
        return self.end - self.start


class NewVersion(Reading):
    pieces: list[Excerpt | str] = Field(max_length=2000, description="The path's whole new text. Strings are typed.")


class Completing(Position):
    text: str = Field("", max_length=MOST_TYPED, description="What is typed so far. Its last word filters the list.")
    most: int = Field(20, ge=1, le=200)
    words: bool = Field(False, description="Also finish the likeliest words, which takes longer")


class Peeking(Position):
    branches: list[Tokens] = Field([[]], min_length=1, max_length=16)
    top: int = Field(10, ge=1, le=100)


class Zoom(Position):
    blocks: list[Annotated[Tokens, Field(min_length=1)]] = Field(min_length=1, max_length=16)


class Acceptable(Schema):
    nodes: list[NodeId] = Field(min_length=1, max_length=100)


class NodeChange(Schema):
    tags: list[Tag] | None = Field(None, max_length=MOST_TAGS)
    chapter: str | None = Field(None, max_length=100, description="The title of a chapter that begins here")


class NewComment(Schema):
    text: str = Field(min_length=1, max_length=LONGEST_COMMENT)


class NewPiece(Schema):
    node: NodeId
    title: str = Field("", max_length=100)
    byline: str = Field("", max_length=100)
    passed_over: bool = Field(True, description="Show the drafts that were not taken, unless hidden or edited")
    multiverse: bool = Field(False, description="Also share every branch that was continued or marked satisfactory")


class PieceChange(Schema):
    offered: bool = Field(description="To the home page's gallery")


class Marks(Schema):
    nodes: list[NodeId] = Field(min_length=1, max_length=100)
    satisfactory: bool | None = None
    bookmarked: bool | None = None
    hidden: bool | None = None
    continued: bool | None = Field(None, description="False stops a continued draft from counting as satisfactory")


class Move(Schema):
    node: NodeId
    following: bool = False


class Price(Schema):
    intervention_bits: float
    selection_bits: float = Field(description="For passing over the drafts shown at that place")
    total_bits: float
    tokens: list[tuple[str, float]]


class TreeOut(Schema):
    id: UUID
    title: str
    model: str = Field(alias="model.name")
    changed_at: datetime
    url: str = Field(alias="get_absolute_url")


class ImportedTree(TreeOut):
    node: int = Field(alias="cursors.first.node_id", description="The node that was selected in the file")
    report: list[tuple[str, int]] = Field(description="What was found, and what is unknown")


class Imported(Schema):
    url: str = Field(description="The first tree's page")
    trees: list[ImportedTree]


class PieceOut(Schema):
    id: UUID
    title: str
    headline: str
    offered: bool
    url: str = Field(alias="get_absolute_url")


class Expected(Schema):
    passing_bits: float = Field(description="What taking any of it adds, for passing over the drafts shown there")


class Suggestions(Expected):
    suggestions: list[Suggestion]


class Branches(Expected):
    tokens: list[list[tuple[int, str, float]]] = Field(description="For each branch, the next tokens: id, text, bits")


class ContextWindow(Schema):
    size: int
    tokens: int = Field(description="How many the next token sees")
    start: int = Field(description="The first character that it sees")


class CommentOut(Schema):
    id: int
    by: str
    text: str


class NodeOut(Schema):
    id: int
    parent_id: int | None
    draw_id: int | None
    kind: str
    state: str
    finish: str
    by: str | None
    text: str
    trailing: str
    tokens: int
    satisfactory: bool
    bookmarked: bool
    hidden: bool
    is_rest: bool
    revision: int
    runs: list[tuple[str, int]] | None = Field(description="Origins and lengths, unless all its text is of its kind")
    tags: list[str] | None
    chapter: str
    comments: list[CommentOut] | None
    among: list[str] | None = Field(description="Set on a draft that the server picked")
    credit: str = Field(description="Its author according to an imported file")


class Changed(Schema):
    """The nodes that changed. The same is pushed on the tree's topic as a `change` event."""

    revision: int
    title: str
    frozen: bool
    nodes: list[NodeOut]
    removed: list[int]


class Written(Changed):
    node: int = Field(description="The node that ends with the text")


class Drawn(Changed):
    node: int = Field(description="The drafts' parent")
    job: JobOut


class Snapshot(Changed):
    model: str
    models: list[str] = Field(description="Those that it may draw from")
    report: list[tuple[str, int]] = Field(description="What its import found")
    editable: bool
    cursors: dict[str, int]
    present: list[str]
    jobs: list[JobOut]


class NodeTokens(Schema):
    settings: dict[str, Any] | None = Field(description="How it was drawn")
    spans: list[dict[str, Any]]
    alternatives: list[list[tuple[int, str, float]]]
