"""The API for labels."""

from uuid import UUID

from ninja import Router

from treadle.sdk.jobs import JobOut, describe
from treadle.sdk.people import Request
from treadle.sdk.projects import Role
from treadle_curation.access import tree_for
from treadle_curation.labels.jobs import start_pricing
from treadle_curation.labels.path_labels import PathLabel, label_of

router = Router()


@router.get("/trees/{uuid:tree_id}/nodes/{int:node_id}/label", response=PathLabel)
def get_label(request: Request, tree_id: UUID, node_id: int) -> PathLabel:
    """The label of the path that ends at this node."""
    return label_of(tree_for(request.user, tree_id), node_id)


@router.post("/trees/{uuid:tree_id}/nodes/{int:node_id}/pricing", response=JobOut)
def price_path(request: Request, tree_id: UUID, node_id: int) -> JobOut:
    """Start pricing the imported text of a path, if its label counts any nodes as `unpriced`."""
    return describe(start_pricing(tree_for(request.user, tree_id, Role.EDITOR), request.user, node_id))
