"""Pricing and storing text that is typed after the prompt."""

from dataclasses import dataclass
from typing import Any

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_curation.labels.branch_points import branch_point_at
from treadle_curation.models import Node, Tree
from treadle_curation.nodes.splits import branch_at
from treadle_curation.science.reader import Alternatives, Reader
from treadle_curation.science.spans import Span, without_trailing_spaces
from treadle_curation.science.steps import Charge
from treadle_curation.trees.changes import Change, changing, finish_text


@dataclass(frozen=True)
class Quote:
    """Typed text with its price, not yet stored."""

    span: Span
    trailing: str
    alternatives: Alternatives
    charge: Charge


def quote(tree: Tree, reader: Reader, node_id: int, at: int | None, text: str) -> Quote:
    point = branch_point_at(tree, node_id, at)
    text, trailing = without_trailing_spaces(point.node.trailing + text)
    if not text:
        raise Refused("There is nothing to add. Type something other than spaces.")
    priced = reader.price(point.spans, [reader.tokenise(text)])
    [span] = priced.spans
    return Quote(span, trailing, priced.alternatives, point.charge(text, span.unpaid))


def write(tree: Tree, user: User, node_id: int, at: int | None, priced: Quote, tool: str) -> tuple[Node, Change]:
    """Store quoted text as a new child, beside whatever others have put there."""
    with changing(tree) as change:
        change.freeze()
        parent = branch_at(change, node_id, at)
        node = Node(tree=tree, parent=parent, author=user, kind=Node.Kind.TYPED, place=parent.end)
        node.spans, node.trailing, node.alternatives = [priced.span], priced.trailing, priced.alternatives
        finish_text(node)
        change.save(node)
        record_writing(node, tool, priced.span.model)
    return node, change


def record_writing(node: Node, tool: str, model: str) -> None:
    counts: dict[str, Any] = {"tokens": node.tokens, "amount": node.unpaid}
    record_usage(node.author, "curation", "write", project=node.tree.project, tool=tool, model=model, **counts)
