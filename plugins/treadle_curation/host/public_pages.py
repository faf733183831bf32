"""Published pieces, for the home page's gallery and for reports."""

from uuid import UUID

from django.http import Http404

from treadle.sdk.demos import Exhibit, Showcase, showcases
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


pieces = showcases.offer(Showcase("piece_id", _find, lambda: map(_exhibit, offered_pieces())))
