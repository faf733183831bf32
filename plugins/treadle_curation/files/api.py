"""The API for importing and exporting."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import FileEx, Form, P, Query, Router, UploadedFile

from treadle.sdk import compute
from treadle.sdk.catalogue import find_model
from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for, record_usage
from treadle_curation.access import tree_for
from treadle_curation.files import exports, imports
from treadle_curation.files.schemas import Imported
from treadle_curation.models import Tree
from treadle_curation.schemas import NodeId
from treadle_curation.science.formats.files import read_files

router = Router()


@router.post("/projects/{uuid:project_id}/imports", response=Imported)
def import_trees(
    request: Request, project_id: UUID, files: FileEx[list[UploadedFile], P(min_length=1)], model: Form[str] = ""
) -> Any:
    """Trees from Treadle, Loom, Loomsidian, MiniLoom, Exoloom or mikupad, or plain text.

    Send Loom's files of responses along with their tree.
    `model` continues the trees, and stands in for the one that wrote them.
    """
    project = project_for(request.user, project_id, Role.EDITOR, "curation")
    stand_in = find_model(model)
    documents = compute.parse(read_files, [(file.name or "", file.read()) for file in files])
    ids = once(request, lambda: [imports.store(project, request.user, stand_in, each).pk for each in documents])
    stored = [get_object_or_404(Tree, pk=pk) for pk in ids]
    return {"trees": stored, "url": stored[0].get_absolute_url()}


@router.get("/trees/{uuid:tree_id}/export")
def export_tree(
    request: Request, tree_id: UUID, to: exports.Format = "treadle", node: Query[NodeId | None] = None
) -> HttpResponse:
    """`treadle` and `loom` hold the whole tree. `markdown` and `html` hold the path to `node`, with its label."""
    tree = tree_for(request.user, tree_id)
    response = exports.export(tree, to, node)
    record_usage(request.user, "curation", "export", project=tree.project, tool=to)
    return response
