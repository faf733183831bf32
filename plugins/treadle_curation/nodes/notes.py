"""What people write about a node: tags, a chapter's title and comments. None of it reaches a model or a label."""

from collections.abc import Iterator
from contextlib import contextmanager

from django.shortcuts import get_object_or_404

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle.sdk.revisions import check_revision
from treadle_curation.models import Node, Tree
from treadle_curation.nodes.schemas import NodeChange
from treadle_curation.trees.changes import Change, changing

MOST_COMMENTS = 200


@contextmanager
def _annotated(tree: Tree, user: User, node_id: int, tool: str) -> Iterator[tuple[Node, Change]]:
    with changing(tree) as change:
        node = get_object_or_404(tree.nodes, pk=node_id)
        yield node, change
        change.save(node)
        record_usage(user, "curation", "note", project=tree.project, tool=tool)


def describe(tree: Tree, user: User, node_id: int, wanted: NodeChange) -> Change:
    """Set a node's tags, its chapter's title, or both."""
    with _annotated(tree, user, node_id, "chapter" if wanted.tags is None else "tags") as (node, change):
        check_revision(wanted.revision, node.notes_revision)
        if wanted.tags is not None:
            node.tags = list(dict.fromkeys(filter(None, map(str.strip, wanted.tags)))) or None
        if wanted.chapter is not None:
            node.chapter = wanted.chapter.strip()
    return change


def comment(tree: Tree, user: User, node_id: int, text: str) -> Change:
    with _annotated(tree, user, node_id, "comment") as (node, change):
        if node.comments.count() >= MOST_COMMENTS:
            raise Refused(f"A node holds at most {MOST_COMMENTS} comments.")
        node.comments.create(tree=tree, author=user, text=text)
    return change


def withdraw(tree: Tree, user: User, node_id: int, comment_id: int) -> Change:
    with _annotated(tree, user, node_id, "comment") as (node, change):
        found = get_object_or_404(node.comments, pk=comment_id)
        if found.author_id != user.pk:
            raise Refused("Only its author can delete a comment.", 403)
        found.delete()
    return change
