"""Every change to a tree: one at a time, numbered, and announced once it is stored."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from typing import Any

from django.db import transaction
from django.db.models import F
from django.utils import timezone

from treadle_curation.access import tree_topic
from treadle_curation.models import Node, Tree

SHOWN = [
    "id",
    "parent_id",
    "draw_id",
    "kind",
    "state",
    "finish",
    "text",
    "trailing",
    "tokens",
    "satisfactory",
    "bookmarked",
    "hidden",
    "is_rest",
    "revision",
    "runs",
    "tags",
    "chapter",
    "comments",
    "credit",
    "among",
]
"""What pages are told of a node, beside its author's name."""


@dataclass
class Change:
    tree: Tree
    nodes: dict[int, Node] = field(default_factory=dict)
    removed: list[int] = field(default_factory=list)

    def save(self, node: Node) -> Node:
        node.revision = self.tree.revision
        node.save()
        self.nodes[node.pk] = node
        return node

    def freeze(self) -> None:
        """Fix the prompt, as the first look at the model does."""
        if not self.tree.frozen:
            self.tree.frozen = True
            self.tree.save(update_fields=["frozen"])

    def describe(self) -> dict[str, Any]:
        nodes = [
            {name: getattr(node, name) for name in SHOWN} | {"by": node.author.username if node.author else None}
            for node in self.nodes.values()
        ]
        tree = self.tree
        return {
            "revision": tree.revision,
            "title": tree.title,
            "frozen": tree.frozen,
            "nodes": nodes,
            "removed": self.removed,
        }


@contextmanager
def changing(tree: Tree) -> Iterator[Change]:
    """Read the nodes to be changed inside this block, which holds the tree's lock."""
    with transaction.atomic():
        row = Tree.objects.filter(pk=tree.pk)
        row.update(revision=F("revision") + 1, changed_at=timezone.now())
        tree.revision, tree.title, tree.frozen = row.values_list("revision", "title", "frozen").get()
        change = Change(tree)
        yield change
        tree_topic.publish(tree.pk, "change", change.describe())
