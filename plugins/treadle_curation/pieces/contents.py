"""What a piece shows beside its text: the drafts that were passed over, and other branches."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from itertools import groupby
from typing import Any

from django.db.models import Q

from treadle.sdk.errors import Refused
from treadle_curation.labels.path_labels import PLACES_PER_QUERY, shown_at
from treadle_curation.models import Node, Tree
from treadle_curation.science.spans import carrying
from treadle_curation.science.steps import choices_of, taken_by

MOST_BRANCHES = 5000
LONGEST_LEAD = 48

Stretches = list[tuple[str, str]]
Option = tuple[str, str]
"""A place, and the fingerprint of one option there."""


def stretches_of(nodes: Iterable[Node]) -> Stretches:
    """The nodes' text as (origin, text), with neighbours of one origin joined."""
    runs = groupby((each for node in nodes for each in node.stretches if each[1]), lambda each: each[0])
    return [(origin, "".join(text for _, text in run)) for origin, run in runs]


def choices(tree: Tree, path: Sequence[Node], with_text: bool, earlier_versions: bool) -> list[dict[str, Any]]:
    """Each choice on the path that cost bits, with the other drafts' text if that is wanted."""
    taken = {(each.place, each.fingerprint): each for node in path for each in choices_of(node)}
    places = {place for place, _ in taken}
    shown, leads = shown_at(tree, places), _leads(path)
    others: defaultdict[str, list[str]] = defaultdict(list)
    for node in _passed_over(tree, path, places, earlier_versions) if with_text else []:
        if (node.place, node.fingerprint) not in taken:
            others[node.place].append(node.text)
    return [
        vars(choice) | {"bits": choice.selection_bits, "after": leads.get(key, ""), "others": others[each.place]}
        for key, each in taken.items()
        if (choice := shown.choice(each)).selection_bits
    ]


def multiverse(tree: Tree, path: Sequence[Node], earlier_versions: bool) -> list[tuple[int | None, Node]]:
    """The path, and every branch whose nodes were all continued or marked satisfactory, and not hidden.

    Each node comes with the index of its parent.
    """
    # What someone branched away from in mid-text is not satisfactory, unless they marked the whole of it.
    marked = Q(satisfactory=True) | Q(is_rest=True, parent__satisfactory=True)
    liked = tree.nodes.filter(Q(continued=True) | marked, hidden=False, state=Node.State.DONE)
    columns = "tree", "parent", "kind", "text", "runs", "place", "fingerprint", "is_rest"
    on_path = {node.pk for node in path}
    others = [node for node in liked.only(*columns).order_by("id") if node.pk not in on_path]
    children: defaultdict[int | None, list[Node]] = defaultdict(list)
    for node in [*path, *(others if earlier_versions else _latest_versions(tree, path, others))]:
        children[node.parent_id].append(node)
    found: list[tuple[int | None, Node]] = [(None, path[0])]
    for index, (_, node) in enumerate(found):
        found += [(index, child) for child in children[node.pk]]
        if len(found) > MOST_BRANCHES:
            raise Refused(f"The satisfactory branches have over {MOST_BRANCHES:,} nodes. Publish without them.")
    return found


def _passed_over(tree: Tree, path: Sequence[Node], places: set[str], earlier_versions: bool) -> list[Node]:
    """Drafts as the model wrote them: nothing hidden, and nothing that anyone typed.

    A draft that was drawn after an earlier version of the text can repeat words that were since edited out.
    """
    drafts = tree.nodes.filter(kind=Node.Kind.SAMPLED, state=Node.State.DONE, hidden=False, runs__isnull=True)
    drafts = drafts.filter(original="").only("tree", "place", "fingerprint", "text").order_by("id")
    edited: set[Option] = set()
    if not earlier_versions:
        places, drafts, edited = places & {node.end for node in path}, drafts.filter(is_rest=False), _edited(tree)
    listed = sorted(places)
    return [
        node
        for start in range(0, len(listed), PLACES_PER_QUERY)
        for node in drafts.filter(place__in=listed[start : start + PLACES_PER_QUERY])
        if (node.place, node.fingerprint) not in edited
    ]


def _latest_versions(tree: Tree, path: Sequence[Node], nodes: list[Node]) -> list[Node]:
    """Leave out each node that an edit, or a branch in mid-text, may have replaced."""
    edited = _edited(tree)
    rivals: defaultdict[int | None, set[int]] = defaultdict(set)
    versions: defaultdict[int | None, set[int]] = defaultdict(set)
    for node in *path, *nodes:
        rivals[node.parent_id].add(node.pk)
    for pk, parent in tree.nodes.filter(kind=Node.Kind.EDITED).values_list("id", "parent"):
        versions[parent].add(pk)

    def replaced(node: Node) -> bool:
        if node.is_rest:
            return bool((rivals[node.parent_id] | versions[node.parent_id]) - {node.pk})
        if node.kind in (Node.Kind.EDITED, Node.Kind.PROMPT):
            return bool(versions[node.parent_id] - {node.pk})
        return (node.place, node.fingerprint) in edited

    return [node for node in nodes if not replaced(node)]


def _edited(tree: Tree) -> set[Option]:
    """The options that some edit replaced or took a passage from."""
    versions = tree.nodes.filter(kind=Node.Kind.EDITED, carried__isnull=False).values_list("carried", flat=True)
    return {(each["place"], each["fingerprint"]) for carried in versions for each in carried or []}


def _leads(path: Sequence[Node]) -> dict[Option, str]:
    """The words before each choice, unless an edit has removed all that was chosen."""
    leads: dict[Option, str] = {}
    text = ""
    for node in path:
        for span in carrying(node.spans, taken_by(node)):
            for taken in span.choices if span.text else ():
                leads.setdefault((taken.place, taken.fingerprint), text)
            text = (text + span.text)[-LONGEST_LEAD:]
    return leads
