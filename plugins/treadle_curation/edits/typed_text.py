"""Typed text: the prompt, which is free, and everything after it, which has a price."""

from dataclasses import dataclass
from typing import Any

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_curation.labels.path_labels import shown_at
from treadle_curation.labels.readers import priced_path_to
from treadle_curation.models import Node, Tree
from treadle_curation.nodes.splits import branch_point, kind_after
from treadle_curation.science import places
from treadle_curation.science.label import Choice
from treadle_curation.science.reader import Alternatives, Reader
from treadle_curation.science.spans import Span, Taken, without_trailing_spaces
from treadle_curation.trees.changes import Change, changing, settle
from treadle_curation.trees.paths import locate, spans_of


@dataclass(frozen=True)
class Quote:
    """Typed text with its price, not yet stored."""

    span: Span
    trailing: str
    alternatives: Alternatives
    choice: Choice


def quote(tree: Tree, reader: Reader, node_id: int, at: int | None, text: str) -> Quote:
    path, tokens = locate(priced_path_to(tree, node_id), at)
    text, trailing = without_trailing_spaces((path[-1].trailing if tokens is None else "") + text)
    if not text:
        raise Refused("There is nothing to add. Type something other than spaces.")
    priced = reader.price(spans_of(path, tokens), [reader.tokenise(text)])
    return Quote(priced.spans[0], trailing, priced.alternatives, passing_over(tree, path[-1], tokens, text))


def passing_over(tree: Tree, node: Node, tokens: int | None, text: str) -> Choice:
    """Taking `text` after the first `tokens` of `node`, in place of the drafts shown there."""
    if tokens is None:
        return shown_at(tree, [node.end]).choice(Taken(node.end, places.fingerprint(text), "typed"))
    # Inside a draft, the rest of it is the one sample shown there.
    return Choice(offered=2 if kind_after(node, tokens) == Node.Kind.SAMPLED else 1)


def write(tree: Tree, user: User, node_id: int, at: int | None, priced: Quote, tool: str) -> tuple[Node, Change]:
    """Store quoted text as a new child, beside whatever others have put there."""
    with changing(tree) as change:
        change.freeze()
        parent = branch_point(change, node_id, at)
        node = Node(tree=tree, parent=parent, author=user, kind=Node.Kind.TYPED, place=parent.end)
        node.spans, node.trailing, node.alternatives = [priced.span], priced.trailing, priced.alternatives
        settle(node)
        change.save(node)
        record_writing(node, tool, priced.span.model)
    return node, change


def record_writing(node: Node, tool: str, model: str) -> None:
    counts: dict[str, Any] = {"tokens": node.tokens, "amount": node.unpaid}
    record_usage(node.author, "curation", "write", project=node.tree.project, tool=tool, model=model, **counts)
