"""Enforced satisficing: the writer says which drafts would do, and the server picks."""

import secrets

from django.http import Http404

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_curation.models import Node, Tree
from treadle_curation.trees.changes import Change, changing
from treadle_curation.trees.paths import require_done


def pick(tree: Tree, user: User, node_ids: list[int]) -> tuple[Node, Change]:
    with changing(tree) as change:
        ticked = list(tree.nodes.select_related("author").filter(pk__in=node_ids))
        if len(ticked) != len(set(node_ids)):
            raise Http404
        for node in ticked:
            require_done(node)
            if node.kind != Node.Kind.SAMPLED or node.place != ticked[0].place:
                raise Refused("The server picks only among drafts that were shown at one place.")
        acceptable = sorted({node.fingerprint for node in ticked})
        if len(acceptable) < 2:
            raise Refused("Tick at least two different drafts.")
        shown = tree.nodes.filter(place=ticked[0].place, kind=Node.Kind.SAMPLED)
        if shown.filter(among__isnull=False).exists():
            raise Refused("The server has already picked here. Asking again would be a choice of your own.", 409)
        # Identical copies of a ticked draft count as accepted, so each has its ticket in the draw.
        drawn = secrets.choice(list(shown.filter(fingerprint__in=acceptable).values_list("fingerprint", flat=True)))
        picked = next(node for node in ticked if node.fingerprint == drawn)
        picked.among = acceptable
        for node in ticked:
            node.satisfactory = True
            change.save(node)
        record_usage(user, "curation", "pick", project=tree.project, amount=len(ticked))
    return picked, change
