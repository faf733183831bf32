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


def branch_point(change: Change, node_id: int, at: int | None) -> Node:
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


def kind_after(node: Node, tokens: int) -> str:
    """The kind of what follows the first `tokens` of a node. Only a draft's own text is a sample where it stands."""
    if node.kind == Node.Kind.EDITED:
        return node.kind
    origin = next(span.origin for span in spans.split(node.spans, tokens)[1] if span.ids)
    return node.kind if origin in ("unknown", "opening") else origin


def split(change: Change, node: Node, tokens: int) -> Node:
    """Cut a node in two, and return the first part.

    The second part keeps the id, so links, children and other people's requests still mean the same text. The first
    part takes over the node's standing among its siblings, so no label changes.
    """
    if node.kind == Node.Kind.PROMPT:
        require_own(change.tree, "branch inside its prompt, or change it")
    head = Node.objects.get(pk=node.pk)
    head.pk, head._state.adding = None, True
    first, rest = spans.split(node.spans, tokens)
    rest = spans.carrying(rest, None if node.is_rest else taken_by(node))
    node.kind = kind_after(node, tokens)
    head.spans, node.spans = first, rest
    head.alternatives, node.alternatives = head.alternatives[:tokens], head.alternatives[tokens:]
    head.end = places.short_of(node.end, len(node.text))
    head.trailing, head.finish, head.bookmarked, head.tags = "", "", False, None
    change.save(head)
    node.parent, node.place, node.fingerprint = head, head.end, places.fingerprint(node.text)
    node.is_rest, node.satisfactory, node.hidden, node.among, node.chapter = True, False, False, None, ""
    change.save(node)
    return head


def divide(change: Change, whole: Node, steps: Mapping[int, str]) -> Node:
    """Store a new version as if it had been split at each of `steps`, where a chapter may begin. Returns its end."""
    rest, chapters = whole.spans, {0: ""}
    total = sum(len(span.ids) for span in rest)
    for character, title in sorted(steps.items()):
        if (tokens := spans.tokens_before(rest, character)) < total:
            chapters[tokens] = title or chapters.get(tokens, "")
    node, left = None, len(whole.text)
    for start, end in pairwise([*chapters, total]):
        above, node = node, copy(whole)
        node.spans, rest = spans.split(rest, end - start) if end < total else (rest, [])
        node.alternatives, node.chapter, left = whole.alternatives[start:end], chapters[start], left - len(node.text)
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
    change.removed.append(head.pk)
    head.delete()
    return node
