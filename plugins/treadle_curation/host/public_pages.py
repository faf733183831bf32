"""Published pieces, for the home page's gallery, a project's Public tab and reports."""

from collections.abc import Iterable
from uuid import UUID

from django.http import Http404

from treadle.sdk.demos import Exhibit, Showcase, showcases
from treadle.sdk.projects import Project
from treadle_curation.access import piece_for
from treadle_curation.models import Piece
from treadle_curation.pieces.publication import offered_pieces


def _exhibit(piece: Piece) -> Exhibit:
    return Exhibit(piece.pk, piece.title, piece.get_absolute_url(), piece.tree.project, piece.headline, piece.excerpt)


def _find(piece_id: UUID) -> Exhibit | None:
    try:
        return _exhibit(piece_for(piece_id))
    except Http404:
        return None


def _in_project(project: Project) -> Iterable[Exhibit]:
    found = Piece.objects.filter(tree__project=project).select_related("tree__project").defer("choices", "multiverse")
    return map(_exhibit, found.order_by("-published_at"))


pieces = showcases.offer(Showcase("piece_id", _find, lambda: map(_exhibit, offered_pieces()), in_project=_in_project))
