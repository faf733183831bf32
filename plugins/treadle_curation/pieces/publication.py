"""Publishing a path. All that a stranger can see is copied here, once."""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import fields
from itertools import groupby
from typing import Any

from django.db import transaction
from django.db.models import Q, QuerySet

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import log_activity, record_usage
from treadle_curation.access import require_own
from treadle_curation.labels.path_labels import PLACES_PER_QUERY, label_of, shown_at
from treadle_curation.labels.readers import priced_path_to
from treadle_curation.models import Node, Piece, Tree
from treadle_curation.pieces.schemas import NewPiece
from treadle_curation.science.spans import carrying
from treadle_curation.science.steps import FullLabel, choices_of, taken_by
from treadle_curation.trees.paths import require_done

MOST_BRANCHES = 5000
LONGEST_LEAD = 48


def prepare(tree: Tree, user: User, wanted: NewPiece) -> Piece:
    require_own(tree, "be published")
    path = priced_path_to(tree, wanted.node)
    require_done(path[-1])
    if not any(node.text.strip() for node in path):
        raise Refused("There is no text to publish.")
    label = label_of(tree, wanted.node)
    shared = {field.name: getattr(label, field.name) for field in fields(FullLabel) if field.name != "steps"}
    return Piece(
        tree=tree,
        published_by=user,
        title=wanted.title.strip() or tree.title,
        byline=wanted.byline.strip(),
        stretches=stretches_of(path),
        label=shared | {"generators": [vars(each) for each in label.generators]},
        choices=_choices(tree, path, wanted.passed_over),
        multiverse=_multiverse(tree, path) if wanted.multiverse else [],
    )


@transaction.atomic
def publish(piece: Piece) -> Piece:
    piece.save()
    log_activity(piece.tree.project, piece.published_by, f"published “{piece.title}”", piece.get_absolute_url())
    record_usage(piece.published_by, "curation", "publish", project=piece.tree.project)
    return piece


@transaction.atomic
def unpublish(piece: Piece, user: User) -> None:
    log_activity(piece.tree.project, user, f"unpublished “{piece.title}”")
    record_usage(user, "curation", "unpublish", project=piece.tree.project)
    piece.delete()


@transaction.atomic
def offer(piece: Piece, user: User, offered: bool) -> Piece:
    piece.offered = offered
    piece.save(update_fields=["offered"])
    record_usage(user, "curation", "offer", project=piece.tree.project, amount=offered)
    return piece


def offered_pieces() -> list[Piece]:
    """What the home page's gallery may show, newest first."""
    pieces = Piece.objects.filter(offered=True).select_related("tree__project").defer("choices", "multiverse")
    return [piece for piece in pieces.order_by("-published_at") if piece.tree.project.uses("curation")]


def stretches_of(nodes: Iterable[Node]) -> list[tuple[str, str]]:
    runs = groupby((each for node in nodes for each in node.stretches if each[1]), lambda each: each[0])
    return [(origin, "".join(text for _, text in run)) for origin, run in runs]


def _choices(tree: Tree, path: Sequence[Node], with_text: bool) -> list[dict[str, Any]]:
    """Only drafts as the model wrote them are shown: nothing hidden, and nothing that anyone typed."""
    taken = {(each.place, each.fingerprint): each for node in path for each in choices_of(node)}
    places = list({place for place, _ in taken})
    shown = shown_at(tree, places)
    drafts: defaultdict[str, list[Node]] = defaultdict(list)
    for start in range(0, len(places) if with_text else 0, PLACES_PER_QUERY):
        for node in _as_drawn(tree).filter(place__in=places[start : start + PLACES_PER_QUERY]):
            drafts[node.place].append(node)
    found, leads = [], _leads(path)
    for key, each in taken.items():
        if (choice := shown.choice(each)).selection_bits:
            others = [node.text for node in drafts[each.place] if (node.place, node.fingerprint) not in taken]
            found.append(vars(choice) | {"bits": choice.selection_bits, "after": leads.get(key, ""), "others": others})
    return found


def _leads(path: Sequence[Node]) -> dict[tuple[str, str], str]:
    """The words before each choice, unless an edit has removed all that was chosen."""
    leads: dict[tuple[str, str], str] = {}
    text = ""
    for node in path:
        for span in carrying(node.spans, taken_by(node)):
            for taken in span.choices if span.text else ():
                leads.setdefault((taken.place, taken.fingerprint), text)
            text = (text + span.text)[-LONGEST_LEAD:]
    return leads


def _as_drawn(tree: Tree) -> QuerySet[Node]:
    drafts = tree.nodes.filter(kind=Node.Kind.SAMPLED, state=Node.State.DONE, hidden=False, runs__isnull=True)
    return drafts.filter(original="").only("tree", "place", "fingerprint", "text").order_by("id")


def _multiverse(tree: Tree, path: Sequence[Node]) -> list[tuple[int | None, list[tuple[str, str]]]]:
    """The path, and every branch whose nodes were all continued or marked satisfactory, and not hidden."""
    on_path = {node.pk for node in path}
    # What someone branched away from in mid-text is not satisfactory, unless they marked the whole of it.
    marked = Q(satisfactory=True) | Q(is_rest=True, parent__satisfactory=True)
    liked = tree.nodes.filter(Q(continued=True) | marked, hidden=False)
    children: defaultdict[int | None, list[Node]] = defaultdict(list)
    for node in [*path, *liked.filter(state=Node.State.DONE).only("tree", "parent", "kind", "text", "runs")]:
        if node.pk not in on_path or node not in children[node.parent_id]:
            children[node.parent_id].append(node)
    found: list[tuple[int | None, Node]] = [(None, path[0])]
    for index, (_, node) in enumerate(found):
        found += [(index, child) for child in children[node.pk]]
        if len(found) > MOST_BRANCHES:
            raise Refused(f"The satisfactory branches have over {MOST_BRANCHES:,} nodes. Publish without them.")
    return [(parent, stretches_of([node])) for parent, node in found]
