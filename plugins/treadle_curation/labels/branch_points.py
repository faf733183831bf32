"""A place on a path where new text could branch off, and what that text would add to the label."""

from dataclasses import dataclass

from treadle_curation.labels.path_labels import shown_at
from treadle_curation.labels.readers import priced_path_to
from treadle_curation.models import Node, Tree
from treadle_curation.nodes.splits import halves
from treadle_curation.science import places
from treadle_curation.science.label import Sample
from treadle_curation.science.spans import Span, Taken
from treadle_curation.science.steps import Charge, Tally
from treadle_curation.trees.paths import locate, spans_of


@dataclass(frozen=True)
class BranchPoint:
    node: Node
    """The node that ends here. In mid-text it is the first half of a split that is not stored."""
    spans: list[Span]
    """The whole text up to here."""
    tally: Tally

    def charge(self, text: str, unpaid: float) -> Charge:
        """What typed `text` adds to the label. `unpaid` is its surprisal, less any that chance paid for."""
        return self.tally.charge([Taken(self.node.end, places.fingerprint(text), "typed")], unpaid)


def branch_point_at(tree: Tree, node_id: int, at: int | None) -> BranchPoint:
    """At character `at` of the path to a node. It stores no split, and may wait for a model."""
    path, tokens = locate(priced_path_to(tree, node_id), at)
    rest = None
    if tokens is not None:
        path[-1], rest = halves(path[-1], tokens)
    shown = shown_at(tree, [path[-1].end])
    if rest:
        shown.add(rest.kind, rest.place, Sample(rest.fingerprint, approved=False))
    return BranchPoint(path[-1], spans_of(path), Tally.of(path, shown))
