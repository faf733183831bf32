"""Marks on nodes: satisfactory, bookmarked, hidden and continued."""

from django.http import Http404

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_curation.models import Tree
from treadle_curation.trees.changes import Change, changing


def set_marks(tree: Tree, user: User, node_ids: list[int], marks: dict[str, bool]) -> Change:
    """Marks never change what was shown, so they never lower `selection_bits`."""
    with changing(tree) as change:
        nodes = tree.nodes.select_related("author").in_bulk(node_ids)
        if len(nodes) != len(set(node_ids)):
            raise Http404
        for node in nodes.values():
            if node.parent_id is None and marks.get("hidden"):
                raise Refused("The prompt cannot be hidden.")
            for name, value in marks.items():
                setattr(node, name, value)
            change.save(node)
        for name in marks:
            record_usage(user, "curation", "mark", project=tree.project, tool=name, amount=len(nodes))
    return change
