"""What the API for typing and editing takes."""

from ninja import Field, Schema

from treadle_curation.schemas import MOST_TYPED, NodeId, OnPath, Position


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


class NewVersion(OnPath):
    pieces: list[Excerpt | str] = Field(max_length=2000, description="The path's whole new text. Strings are typed.")
