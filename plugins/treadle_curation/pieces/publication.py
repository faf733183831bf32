"""Publishing a path. Everything that a stranger will see is copied into the piece when it is published."""

from dataclasses import fields

from django.db import transaction

from treadle.sdk.demos import hidden_among
from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import log_activity, record_usage
from treadle_curation.access import require_own
from treadle_curation.labels.path_labels import label_of
from treadle_curation.labels.readers import priced_path_to
from treadle_curation.models import Node, Piece, Tree
from treadle_curation.pieces import contents
from treadle_curation.pieces.schemas import NewPiece, PiecePreview
from treadle_curation.science.steps import FullLabel
from treadle_curation.trees.paths import require_done


def prepare(tree: Tree, user: User, wanted: NewPiece) -> Piece:
    """The piece, not yet stored. With a `revision`, it is refused unless it is the one that was previewed."""
    piece, _ = _compose(tree, user, wanted)
    if wanted.revision not in (None, piece.revision):
        raise Refused("The tree has changed since this preview, so nothing was published. Read the new preview.", 409)
    return piece


def preview(tree: Tree, user: User, wanted: NewPiece) -> PiecePreview:
    piece, branches = _compose(tree, user, wanted)
    return PiecePreview(
        revision=piece.revision,
        headline=piece.headline,
        stretches=piece.stretches,
        passed_over=list(dict.fromkeys(text for choice in piece.choices for text in choice["others"])),
        branches=[node.text for node in branches],
    )


def _compose(tree: Tree, user: User, wanted: NewPiece) -> tuple[Piece, list[Node]]:
    """The piece, and the nodes that it shares besides its path."""
    require_own(tree, "be published")
    if hidden_among([*tree.pieces.values_list("id", flat=True), *tree.withdrawn_pieces]):
        raise Refused("The admin has hidden a piece from this tree, so nothing more can be published from it.", 403)
    path = priced_path_to(tree, wanted.node)
    require_done(path[-1])
    if not any(node.text.strip() for node in path):
        raise Refused("There is no text to publish.")
    label = label_of(tree, wanted.node)
    shared = {field.name: getattr(label, field.name) for field in fields(FullLabel) if field.name != "steps"}
    multiverse = contents.multiverse(tree, path, wanted.earlier_versions) if wanted.multiverse else []
    piece = Piece(
        tree=tree,
        published_by=user,
        title=wanted.title.strip() or tree.title,
        byline=wanted.byline.strip(),
        stretches=contents.stretches_of(path),
        label=shared | {"generators": [vars(each) for each in label.generators]},
        choices=contents.choices(tree, path, wanted.passed_over, wanted.earlier_versions),
        multiverse=[(parent, contents.stretches_of([node])) for parent, node in multiverse],
    )
    on_path = {node.pk for node in path}
    return piece, [node for _, node in multiverse if node.pk not in on_path]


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
    if hidden_among([piece.pk]):  # Or unpublishing it would be a way to publish it again.
        tree = Tree.objects.select_for_update().get(pk=piece.tree_id)
        tree.withdrawn_pieces.append(str(piece.pk))
        tree.save(update_fields=["withdrawn_pieces"])
    piece.delete()


@transaction.atomic
def offer(piece: Piece, user: User, offered: bool) -> Piece:
    piece.offered = offered
    piece.save(update_fields=["offered"])
    record_usage(user, "curation", "offer", project=piece.tree.project, amount=offered)
    return piece


def pieces_of(tree: Tree) -> list[Piece]:
    """Newest first, each with whether the admin has hidden it."""
    pieces = list(tree.pieces.defer("choices", "multiverse").order_by("-published_at"))
    hidden = hidden_among([piece.pk for piece in pieces])
    for piece in pieces:
        piece.hidden = piece.pk in hidden
    return pieces


def offered_pieces() -> list[Piece]:
    """What the home page's gallery may show, newest first."""
    pieces = Piece.objects.filter(offered=True).select_related("tree__project").defer("choices", "multiverse")
    return [piece for piece in pieces.order_by("-published_at") if piece.tree.project.uses("curation")]
