"""Undoing an addition. It hides the nodes that were added, unless someone else has built on them."""

from django.http import Http404

from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_curation.models import Node, Tree
from treadle_curation.trees.changes import Change, changing
from treadle_curation.trees.paths import subtree_of


def retract(tree: Tree, user: User, node_ids: list[int]) -> tuple[Change, list[str]]:
    """Also returns the names of the people whose work kept some of the nodes in view."""
    kept_for: set[str] = set()
    with changing(tree) as change:
        nodes = tree.nodes.filter(parent__isnull=False).select_related("author").in_bulk(node_ids)
        if len(nodes) != len(set(node_ids)):
            raise Http404
        for node in nodes.values():
            while node.is_rest and node.parent and node.parent.kind != Node.Kind.PROMPT:
                node = node.parent  # It has been split since, and its first part stands for the whole.
            if others := _contributors(tree, node) - {user.username}:
                kept_for |= others
            else:
                node.hidden = True
                change.save(node)
        record_usage(user, "curation", "mark", project=tree.project, tool="hidden", amount=len(change.nodes))
    return change, sorted(kept_for)


def _contributors(tree: Tree, node: Node) -> set[str]:
    """Who has written or commented in the part of the tree that begins with `node`."""
    visible = subtree_of(node).filter(hidden=False)
    writers = visible.values_list("author__username", flat=True)
    commenters = tree.comments.filter(node__in=visible).values_list("author__username", flat=True)
    return {name for name in (*writers.distinct(), *commenters.distinct()) if name}
