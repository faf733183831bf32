"""Reading, marking, splitting and merging nodes."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from ninja import Router

from treadle.sdk.errors import Refused
from treadle.sdk.jobs import JobOut, describe, once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, record_usage
from treadle_curation import branching, looking, notes, schemas, trees
from treadle_curation.access import tree_for
from treadle_curation.changes import changing
from treadle_curation.labels import PathLabel, label_of
from treadle_curation.models import Tree
from treadle_curation.paths import path_to
from treadle_curation.readers import model_for, priced_path_to, reader_of, start_pricing

router = Router()


@router.post("/trees/{uuid:tree_id}/marks", response=schemas.Changed)
def mark(request: Request, tree_id: UUID, body: schemas.Marks) -> Any:
    marks = body.model_dump(exclude={"nodes"}, exclude_none=True)
    return trees.mark(tree_for(request.user, tree_id, Role.EDITOR), request.user, body.nodes, marks).describe()


@router.get("/trees/{uuid:tree_id}/nodes/{int:node_id}", response=schemas.NodeTokens)
def get_tokens(request: Request, tree_id: UUID, node_id: int) -> Any:
    """A node's tokens, with their surprisals and the likeliest alternatives."""
    node = get_object_or_404(tree_for(request.user, tree_id).nodes, pk=node_id)
    return {"spans": node.stored_spans, "alternatives": node.alternatives, "settings": node.settings}


@router.get("/trees/{uuid:tree_id}/nodes/{int:node_id}/label", response=PathLabel)
def get_label(request: Request, tree_id: UUID, node_id: int) -> PathLabel:
    """The label of the path that ends at this node."""
    return label_of(tree_for(request.user, tree_id), node_id)


@router.get(
    "/trees/{uuid:tree_id}/nodes/{int:node_id}/surprisals", response=list[tuple[int, list[str], list[float | None]]]
)
def get_surprisals(request: Request, tree_id: UUID, node_id: int) -> HttpResponse:
    """For each node of the path, its id, its tokens' texts and their surprisals."""
    path = path_to(tree_for(request.user, tree_id), node_id)
    found = [
        (
            node.pk,
            [text for span in node.stored_spans for text in span["texts"]] or [node.text],
            [bits for span in node.stored_spans for bits in span["bits"] or [None] * len(span["ids"])],
        )
        for node in path
    ]
    return JsonResponse(found, safe=False)


@router.get("/trees/{uuid:tree_id}/nodes/{int:node_id}/window", response=schemas.ContextWindow)
def get_window(request: Request, tree_id: UUID, node_id: int, model: str | None = None) -> Any:
    """How much of the path a model sees when it continues it."""
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    return looking.window(tree, reader_of(model_for(tree, model), request.user), node_id)


@router.post("/trees/{uuid:tree_id}/nodes/{int:node_id}/pricing", response=JobOut)
def price_path(request: Request, tree_id: UUID, node_id: int) -> JobOut:
    """Start pricing the imported text of a path, if its label counts any nodes as `unpriced`."""
    return describe(start_pricing(tree_for(request.user, tree_id, Role.EDITOR), request.user, node_id))


@router.post("/trees/{uuid:tree_id}/splits", response=schemas.Written)
def split(request: Request, tree_id: UUID, body: schemas.Position) -> Any:
    """End a node at the token boundary at or before `at`. The second part keeps the id."""
    tree = _frozen(request, tree_id, body.node)
    with changing(tree) as change:
        head = branching.cut_at(change, body.node, body.at)[-1]
        record_usage(request.user, "curation", "split", project=tree.project)
    return change.describe() | {"node": head.pk}


@router.post("/trees/{uuid:tree_id}/nodes/{int:node_id}/merge", response=schemas.Changed)
def merge(request: Request, tree_id: UUID, node_id: int) -> Any:
    """Join a node to its parent, if no other option was ever shown between them."""
    tree = _frozen(request, tree_id, node_id)

    def act() -> dict[str, Any]:
        with changing(tree) as change:
            branching.merge(change, node_id)
            record_usage(request.user, "curation", "merge", project=tree.project)
        return change.describe()

    return once(request, act)


@router.patch("/trees/{uuid:tree_id}/nodes/{int:node_id}", response=schemas.Changed)
def describe_node(request: Request, tree_id: UUID, node_id: int, body: schemas.NodeChange) -> Any:
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    return notes.describe(tree, request.user, node_id, body.tags, body.chapter).describe()


@router.post("/trees/{uuid:tree_id}/nodes/{int:node_id}/comments", response=schemas.Changed)
def comment(request: Request, tree_id: UUID, node_id: int, body: schemas.NewComment) -> Any:
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    return once(request, lambda: notes.comment(tree, request.user, node_id, body.text).describe())


@router.delete("/trees/{uuid:tree_id}/nodes/{int:node_id}/comments/{int:comment_id}", response=schemas.Changed)
def withdraw_comment(request: Request, tree_id: UUID, node_id: int, comment_id: int) -> Any:
    return notes.withdraw(tree_for(request.user, tree_id, Role.EDITOR), request.user, node_id, comment_id).describe()


def _frozen(request: Request, tree_id: UUID, node_id: int) -> Tree:
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    if not tree.frozen:
        raise Refused("Until the first draw there is only the prompt, which stays in one piece.", 409)
    priced_path_to(tree, node_id)
    return tree
