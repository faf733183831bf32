"""What the API for imports gives."""

from ninja import Field, Schema

from treadle_curation.trees.schemas import TreeOut


class ImportedTree(TreeOut):
    node: int = Field(alias="cursors.first.node_id", description="The node that was selected in the file")
    report: list[tuple[str, int]] = Field(description="What was found, and what is unknown")


class Imported(Schema):
    url: str = Field(description="The first tree's page")
    trees: list[ImportedTree]
