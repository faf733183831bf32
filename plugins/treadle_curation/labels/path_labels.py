"""A path's label, from stored prices alone. Showing one never calls a model."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace

from treadle.sdk.catalogue import CatalogueModel
from treadle_curation.models import Node, Tree
from treadle_curation.science.label import Sample
from treadle_curation.science.spans import Generator
from treadle_curation.science.steps import FullLabel, Shown, Tally, choices_of, label_path
from treadle_curation.trees.paths import path_to

PLACES_PER_QUERY = 5000
COLUMNS = Node.objects.only(
    *("tree", "parent", "kind", "tokens", "unpaid", "doubtful", "priced", "pricers"),
    *("place", "fingerprint", "end", "settings", "carried", "continued"),
)


@dataclass(frozen=True)
class PathLabel(FullLabel):
    node: int
    offered_next: int
    """How many drafts have been shown at the path's end."""
    prices: dict[int, float]
    """The bits of taking each child of the last node, or each of its siblings in its place."""
    continued: list[int]
    """Those of them that count as satisfactory because they were continued."""


def shown_at(tree: Tree, places: Iterable[str]) -> Shown:
    """Every draft ever shown at each place, hidden or not."""
    shown, wanted = Shown(), list(set(places))
    nodes = tree.nodes.exclude(state=Node.State.WAITING)
    for start in range(0, len(wanted), PLACES_PER_QUERY):
        rows = nodes.filter(place__in=wanted[start : start + PLACES_PER_QUERY])
        for pk, kind, place, fingerprint, among, *approvals in rows.values_list(
            "id", "kind", "place", "fingerprint", "among", "continued", "satisfactory"
        ):
            shown.add(kind, place, Sample(fingerprint or str(pk), any(approvals), among or ()))
    return shown


def places_of(nodes: Iterable[Node]) -> list[str]:
    return [taken.place for node in nodes for taken in choices_of(node)]


def label_of(tree: Tree, node_id: int) -> PathLabel:
    path = path_to(tree, node_id, COLUMNS)
    last = path[-1]
    parents = [last.pk, last.parent_id or last.pk]
    nearby = list(COLUMNS.filter(parent__in=parents).exclude(state=Node.State.WAITING))
    shown = shown_at(tree, [last.end, *places_of(path + nearby)])
    label = label_path(path, shown, estimate_for(tree, path))
    if not label.generators and not tree.estimate:
        label = replace(label, generators=[Generator(tree.model.name, tree.model.revision, 1, 1)])

    after, beside = Tally.of(path, shown), Tally.of(path[:-1], shown)
    charges = {
        node.pk: (after if node.parent_id == last.pk else beside).charge(choices_of(node), node.unpaid)
        for node in nearby
    }
    return PathLabel(
        **vars(label),
        node=node_id,
        offered_next=len(shown.samples[last.end]),
        prices={pk: charge.total_bits for pk, charge in charges.items()},
        continued=[node.pk for node in nearby if node.continued],
    )


def estimate_for(tree: Tree, path: Sequence[Node]) -> list[str]:
    """Why a label that counts these nodes is an estimate."""
    names = {name for node in path for name in node.pricers or []}
    stood_in = CatalogueModel.objects.filter(name__in=names, stand_in__isnull=False).select_related("stand_in")
    reasons = [f"{each.name} cannot price text, so {each.stand_in} tokenised and priced it." for each in stood_in]
    reasons += [each.chat_note for each in stood_in if each.chat_only]
    return list(dict.fromkeys([*tree.estimate, *reasons]))
