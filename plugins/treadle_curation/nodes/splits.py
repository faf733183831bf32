"""Splitting and merging nodes, neither of which changes a label, and making room for a new branch."""

from collections.abc import Mapping
from copy import copy
from itertools import pairwise

from django.db.models import Q

from treadle.sdk.errors import Refused
from treadle_curation.access import require_own
from treadle_curation.models import Cursor, Node
from treadle_curation.science import places, spans
from treadle_curation.science.formats.records import MOST_TAGS
from treadle_curation.science.steps import taken_by
from treadle_curation.trees.changes import Change
from treadle_curation.trees.paths import locate, path_to, require_done


def branch_at(change: Change, node_id: int, at: int | None) -> Node:
    """The node that ends at character `at` of the path to `node_id`, marked as continued."""
    path = cut_at(change, node_id, at)
    # A split draft is judged by its first part, so that is what must show as continued.
    for node in reversed(path):
        if not node.continued:
            node.continued = True
            node.save(update_fields=["continued"])
        if not node.is_rest:
            break
    return path[-1]


def cut_at(change: Change, node_id: int, at: int | None) -> list[Node]:
    """The path as far as character `at`, with a node split if need be."""
    path, tokens = locate(path_to(change.tree, node_id), at)
    if tokens is not None:
        path[-1] = split(change, path[-1], tokens)
    return path


def halves(node: Node, tokens: int) -> tuple[Node, Node]:
    """A node cut in two after `tokens`, without storing either half.

    The second half keeps the id, so links, children and other people's requests still mean the same text. The first
    half takes over the node's standing among its siblings, so no label changes.
    """
    first, second = spans.partition(node.spans, [0, tokens])
    head, rest = copy(node), copy(node)
    head.spans, head.end = first, places.short_of(node.end, len(spans.text_of(second)))
    head.trailing, head.finish, head.bookmarked, head.tags = "", "", False, None
    origin = next(span.origin for span in second if span.ids)
    # Only a draft's own text is a sample where it stands, so the rest of a mixed node is named for how it begins.
    rest.kind = node.kind if node.kind == Node.Kind.EDITED or origin in ("unknown", "opening") else origin
    rest.spans = spans.carrying(second, None if node.is_rest else taken_by(node))
    rest.place, rest.fingerprint = head.end, places.fingerprint(rest.text)
    rest.is_rest, rest.satisfactory, rest.hidden, rest.among, rest.chapter = True, False, False, None, ""
    return head, rest


def split(change: Change, node: Node, tokens: int) -> Node:
    """Store a node as its two halves, and return the first."""
    if node.kind == Node.Kind.PROMPT:
        require_own(change.tree, "branch inside its prompt, or change it")
    whole = Node.objects.get(pk=node.pk)
    head, rest = halves(whole, tokens)
    head.alternatives, rest.alternatives = whole.alternatives[:tokens], whole.alternatives[tokens:]
    head.pk, head._state.adding = None, True
    rest.parent = change.save(head)
    change.save(rest)
    return head


def divide(change: Change, whole: Node, steps: Mapping[int, str]) -> Node:
    """Store a new version as a chain of nodes, and return the last.

    `steps` has the character at which each node begins, with the title of the chapter that begins there, if any.
    """
    text, chapters = whole.spans, {0: ""}
    cuts, total = spans.cuts(text), sum(len(span.ids) for span in text)
    for character, title in sorted(steps.items()):
        if (tokens := spans.cut_before(cuts, character)[0]) < total:
            chapters[tokens] = title or chapters.get(tokens, "")
    node, left = None, len(whole.text)
    for (start, end), part in zip(pairwise([*chapters, total]), spans.partition(text, list(chapters)), strict=True):
        above, node = node, copy(whole)
        node.spans, node.alternatives, node.chapter = part, whole.alternatives[start:end], chapters[start]
        left -= len(node.text)
        if above:
            node.parent, node.place, node.is_rest = above, above.end, True
        if end < total:
            node.end, node.trailing, node.continued = places.short_of(whole.end, left), "", True
        change.save(node)
    assert node
    return node


def merge(change: Change, node_id: int) -> Node:
    """Join a node to its parent. It keeps its id, and takes over the parent's standing."""
    require_own(change.tree, "have its nodes merged")
    *above, node = path_to(change.tree, node_id, Node.objects.all())
    require_done(node)
    if not above:
        raise Refused("The prompt has nothing before it to merge with.")
    head = above[-1]
    if change.tree.nodes.filter(Q(place=node.place) | Q(parent=head)).exclude(pk=node.pk).exists():
        raise Refused("Other options were shown at that place, even if they are hidden, so it cannot be merged.", 409)
    if head.kind == Node.Kind.PROMPT != node.kind:
        raise Refused("The prompt cannot be merged with what follows it.")
    if head.chapter and node.chapter:
        raise Refused("Both begin a chapter. Clear one of the titles first.")
    joined = head.spans + spans.carrying(node.spans, None if node.is_rest else taken_by(node))
    for name in ("parent_id", "kind", "place", "fingerprint", "is_rest", "continued", "among", "settings", "draw_id"):
        setattr(node, name, getattr(head, name))
    node.spans, node.alternatives = joined, head.alternatives + node.alternatives
    node.satisfactory, node.hidden = head.satisfactory, head.hidden
    node.bookmarked |= head.bookmarked
    node.chapter = head.chapter or node.chapter
    node.tags = list(dict.fromkeys((head.tags or []) + (node.tags or [])))[:MOST_TAGS] or None
    change.save(node)
    Cursor.objects.filter(node=head).update(node=node)
    head.comments.update(node=node)
    change.record_merge(head, node)
    head.delete()
    return node
