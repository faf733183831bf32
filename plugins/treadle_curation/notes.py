"""What people write about a node: tags, a chapter's title and comments. None of it reaches a model or a label."""

from collections.abc import Iterator
from contextlib import contextmanager
from uuid import uuid4

from django.http import Http404
from django.shortcuts import get_object_or_404

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_curation.changes import Change, changing
from treadle_curation.models import Node, Tree
from treadle_curation.science.formats.records import Comment

MOST_COMMENTS = 200


@contextmanager
def _noting(tree: Tree, user: User, node_id: int, tool: str) -> Iterator[tuple[Node, Change]]:
    with changing(tree) as change:
        node = get_object_or_404(tree.nodes, pk=node_id)
        yield node, change
        change.save(node)
        record_usage(user, "curation", "note", project=tree.project, tool=tool)


def describe(tree: Tree, user: User, node_id: int, tags: list[str] | None, chapter: str | None) -> Change:
    with _noting(tree, user, node_id, "chapter" if tags is None else "tags") as (node, change):
        if tags is not None:
            node.tags = list(dict.fromkeys(filter(None, map(str.strip, tags)))) or None
        if chapter is not None:
            node.chapter = chapter.strip()
    return change


def comment(tree: Tree, user: User, node_id: int, text: str) -> Change:
    with _noting(tree, user, node_id, "comment") as (node, change):
        if len(node.comments or []) >= MOST_COMMENTS:
            raise Refused(f"A node holds at most {MOST_COMMENTS} comments.")
        node.comments = [*(node.comments or []), Comment(id=uuid4().hex, by=user.username, text=text)]
    return change


def withdraw(tree: Tree, user: User, node_id: int, comment_id: str) -> Change:
    with _noting(tree, user, node_id, "comment") as (node, change):
        found = next((each for each in node.comments or [] if each["id"] == comment_id), None)
        if not found:
            raise Http404
        if found["by"] != user.username:
            raise Refused("Only its author can delete a comment.", 403)
        node.comments = [each for each in node.comments or [] if each is not found] or None
    return change
