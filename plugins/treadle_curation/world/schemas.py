"""What the API for a tree's world takes and gives."""

from ninja import Field, Schema

from treadle.sdk.revisions import Revised
from treadle_curation.models import Entry, Tree
from treadle_curation.science.world import LONGEST_MEMORY, LONGEST_NOTE, WorldEntry


class MemoryChange(Revised):
    memory: str = Field(max_length=LONGEST_MEMORY, description="The model reads it before the text")
    authors_note: str = Field(max_length=LONGEST_NOTE, description="The model reads it near the end of the text")


class Memory(Schema):
    memory: str
    authors_note: str
    revision: str = Field(alias="memory_revision")


class EntryChange(Revised):
    content: WorldEntry


class EntryOut(Schema):
    id: int
    revision: str
    content: WorldEntry


class WorldOut(Memory):
    entries: list[EntryOut]

    @staticmethod
    def resolve_entries(tree: Tree) -> list[Entry]:
        return list(tree.entries.order_by("id"))


class LorebookReport(Schema):
    added: int
    report: list[tuple[str, int]] = Field(description="What was left out or changed")
