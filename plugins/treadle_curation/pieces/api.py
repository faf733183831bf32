"""The API for publishing."""

from uuid import UUID

from django.shortcuts import get_object_or_404
from ninja import Router

from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_curation.access import tree_for
from treadle_curation.models import Piece
from treadle_curation.pieces import publication
from treadle_curation.pieces.schemas import NewPiece, PieceChange, PieceOut, PiecePreview

router = Router()


@router.get("/trees/{uuid:tree_id}/pieces", response=list[PieceOut])
def list_pieces(request: Request, tree_id: UUID) -> list[Piece]:
    return publication.pieces_of(tree_for(request.user, tree_id))


@router.post("/trees/{uuid:tree_id}/previews", response=PiecePreview)
def preview(request: Request, tree_id: UUID, body: NewPiece) -> PiecePreview:
    """All that publishing would show. Publish with its `revision`, and the piece will be exactly this."""
    return publication.preview(tree_for(request.user, tree_id, Role.EDITOR), request.user, body)


@router.post("/trees/{uuid:tree_id}/pieces", response=PieceOut)
def publish(request: Request, tree_id: UUID, body: NewPiece) -> Piece:
    """Publish a frozen copy of the path to `node`, for anyone who has the link."""
    piece = publication.prepare(tree_for(request.user, tree_id, Role.EDITOR), request.user, body)
    return get_object_or_404(Piece, pk=once(request, lambda: publication.publish(piece).pk))


@router.patch("/trees/{uuid:tree_id}/pieces/{uuid:piece_id}", response=PieceOut)
def offer(request: Request, tree_id: UUID, piece_id: UUID, body: PieceChange) -> Piece:
    """Owners only."""
    piece = get_object_or_404(tree_for(request.user, tree_id, Role.OWNER).pieces, pk=piece_id)
    return publication.offer(piece, request.user, body.offered)


@router.delete("/trees/{uuid:tree_id}/pieces/{uuid:piece_id}")
def unpublish(request: Request, tree_id: UUID, piece_id: UUID) -> None:
    """Possible in an archived project too."""
    tree = tree_for(request.user, tree_id)
    piece = get_object_or_404(tree.pieces, pk=piece_id)
    project_for(request.user, tree.project_id, Role.EDITOR, archived_too=True)
    publication.unpublish(piece, request.user)
