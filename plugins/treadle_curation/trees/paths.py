"""Paths from the root, and positions along them."""

from collections.abc import Sequence

from django.db.models import QuerySet
from django.db.models.expressions import RawSQL
from django.http import Http404

from treadle.sdk.errors import Refused
from treadle_curation.models import Node, Tree
from treadle_curation.science import spans
from treadle_curation.science.spans import Span

_ANCESTORS = f"""
    WITH RECURSIVE path(id, parent_id) AS (
        SELECT id, parent_id FROM {Node._meta.db_table} WHERE id = %s
        UNION ALL
        SELECT node.id, node.parent_id FROM {Node._meta.db_table} node JOIN path ON node.id = path.parent_id
    ) SELECT id FROM path"""
_DESCENDANTS = f"""
    WITH RECURSIVE subtree(id) AS (
        SELECT id FROM {Node._meta.db_table} WHERE id = %s
        UNION ALL
        SELECT node.id FROM {Node._meta.db_table} node JOIN subtree ON node.parent_id = subtree.id
    ) SELECT id FROM subtree"""


def path_to(tree: Tree, node_id: int, nodes: QuerySet[Node] | None = None) -> list[Node]:
    """The nodes from the root to `node_id`. `nodes` can choose which columns are read."""
    nodes = Node.objects.defer("alternatives") if nodes is None else nodes
    found = {node.pk: node for node in nodes.filter(pk__in=RawSQL(_ANCESTORS, [min(node_id, 2**63 - 1)]))}
    if node_id not in found or found[node_id].tree_id != tree.pk:
        raise Http404
    path = [found[node_id]]
    while parent_id := path[-1].parent_id:
        path.append(found[parent_id])
    return path[::-1]


def subtree_of(node: Node) -> QuerySet[Node]:
    """The node and all its descendants."""
    return Node.objects.filter(pk__in=RawSQL(_DESCENDANTS, [node.pk]))


def locate(path: Sequence[Node], at: int | None) -> tuple[list[Node], int | None]:
    """The path as far as the token boundary at or before character `at`.

    Also how many tokens of its last node lie before that, or None if all do.
    """
    index, tokens = len(path) - 1, None
    for position, node in enumerate(path if at is not None else []):
        assert at is not None
        if at < len(node.text):
            index, tokens = position, spans.cut_before(spans.cuts(node.spans), at)[0]
            break
        at -= len(node.text)
    if tokens == 0:
        if index == 0:
            raise Refused("That is before the prompt's first word. To begin from nothing, start a new tree.")
        index, tokens = index - 1, None
    require_done(path[index])
    return list(path[: index + 1]), tokens


def require_done(node: Node) -> None:
    if node.state != Node.State.DONE:
        raise Refused("That draft is still being written. Wait for it, or stop it.", 409)


def spans_of(path: Sequence[Node]) -> list[Span]:
    return [span for node in path for span in node.spans]
