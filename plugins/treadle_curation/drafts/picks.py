"""The server's picks: the writer says which drafts would do, and one of them is drawn at random."""

import secrets
from dataclasses import replace

from django.db.models import QuerySet
from django.http import Http404

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_curation.labels.path_labels import COLUMNS, places_of, shown_at
from treadle_curation.models import Node, Tree
from treadle_curation.science.steps import Tally, choices_of
from treadle_curation.trees.changes import Change, changing
from treadle_curation.trees.paths import path_to, require_done


def pick(tree: Tree, user: User, node_ids: list[int]) -> tuple[Node, Change]:
    with changing(tree) as change:
        ticked, acceptable = _ticked(tree, node_ids)
        # Identical copies of a ticked draft count as accepted, so each has its ticket in the draw.
        tickets = _shown_beside(ticked[0]).filter(fingerprint__in=acceptable).values_list("fingerprint", flat=True)
        drawn = secrets.choice(list(tickets))
        picked = next(node for node in ticked if node.fingerprint == drawn)
        picked.among = acceptable
        for node in ticked:
            node.satisfactory = True
            change.save(node)
        record_usage(user, "curation", "pick", project=tree.project, amount=len(ticked))
    return picked, change


def prices(tree: Tree, node_ids: list[int]) -> dict[int, float]:
    """What each draft would add to the label if the server picked it. They differ only where drafts were steered."""
    ticked, acceptable = _ticked(tree, node_ids)
    shown = shown_at(tree, places_of(ticked))
    place = ticked[0].place
    shown.samples[place] = [
        replace(sample, among=acceptable) if sample.fingerprint in acceptable else sample
        for sample in shown.samples[place]
    ]
    parents = {node.parent_id for node in ticked if node.parent_id}
    tallies = {parent: Tally.of(path_to(tree, parent, COLUMNS), shown) for parent in parents}
    return {node.pk: tallies[node.parent_id or 0].charge(choices_of(node), node.unpaid).total_bits for node in ticked}


def _ticked(tree: Tree, node_ids: list[int]) -> tuple[list[Node], list[str]]:
    """The drafts and their distinct fingerprints, if the server may pick among them."""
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
    if _shown_beside(ticked[0]).filter(among__isnull=False).exists():
        raise Refused("The server has already picked here. Asking again would be a choice of your own.", 409)
    return ticked, acceptable


def _shown_beside(draft: Node) -> QuerySet[Node]:
    return Node.objects.filter(tree=draft.tree_id, place=draft.place, kind=Node.Kind.SAMPLED)
