"""The API for autocomplete, the wavefunction and the heat map."""

from typing import Any
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from ninja import Router

from treadle.sdk.errors import while_awaited
from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role
from treadle_curation.access import tree_for
from treadle_curation.edits import typed_text
from treadle_curation.labels.readers import model_for, reader_for, reader_of
from treadle_curation.predictions import next_tokens
from treadle_curation.predictions.schemas import (
    Branches,
    CompletionRequest,
    ContextWindow,
    PeekRequest,
    PossibleZooms,
    Suggestions,
    Zoom,
)
from treadle_curation.schemas import Position, Price, Written
from treadle_curation.trees.changes import written
from treadle_curation.trees.paths import path_to

router = Router()


def _predictor(request: Request, tree_id: UUID, body: Position) -> next_tokens.Predictor:
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    return next_tokens.predictor_at(tree, reader_for(tree, request.user, body.model), body.node, body.at)


@router.post("/trees/{uuid:tree_id}/suggestions", response=Suggestions)
@while_awaited()
def suggest(request: Request, tree_id: UUID, body: CompletionRequest) -> Any:
    """Autocomplete: the likeliest next tokens, each with its price."""
    predictor = _predictor(request, tree_id, body)
    return {
        "suggestions": predictor.suggest(body.text, body.most, body.words, body.word_ended),
        "passing_bits": predictor.passing_bits(),
    }


@router.post("/trees/{uuid:tree_id}/peeks", response=Branches)
@while_awaited()
def peek(request: Request, tree_id: UUID, body: PeekRequest) -> Any:
    """The wavefunction, a level at a time: the likeliest tokens after each branch of token ids."""
    predictor = _predictor(request, tree_id, body)
    tokens = [[(each.id, each.text, each.bits) for each in found] for found in predictor.peek(body.branches, body.top)]
    return {"tokens": tokens, "passing_bits": predictor.passing_bits()}


@router.post("/trees/{uuid:tree_id}/zooms/price", response=list[Price | None])
@while_awaited()
def price_zooms(request: Request, tree_id: UUID, body: PossibleZooms) -> list[Price | None]:
    """What each of several zooms would add to the label. It is null for one with a token that cannot be typed."""
    predictor = _predictor(request, tree_id, body)
    return [
        Price(**vars(predictor.zoom(blocks).charge), tokens=[]) if predictor.can_type(blocks) else None
        for blocks in body.zooms
    ]


@router.post("/trees/{uuid:tree_id}/zooms", response=Written)
@while_awaited()
def zoom(request: Request, tree_id: UUID, body: Zoom) -> Any:
    """Take a block of token ids. Given several, the server draws one, at the price of their summed probability."""
    predictor = _predictor(request, tree_id, body)
    quote = predictor.zoom(body.blocks)
    return once(
        request, lambda: written(*typed_text.write(predictor.tree, request.user, body.node, body.at, quote, "zoom"))
    )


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
            # A token that completes typed letters can give bits back.
            [bits and max(0, bits) for span in node.stored_spans for bits in span["bits"] or [None] * len(span["ids"])],
        )
        for node in path
    ]
    return JsonResponse(found, safe=False)


@router.get("/trees/{uuid:tree_id}/nodes/{int:node_id}/window", response=ContextWindow)
def get_window(request: Request, tree_id: UUID, node_id: int, model: str | None = None) -> Any:
    """How much of the path a model sees when it continues it."""
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    return next_tokens.window(tree, reader_of(model_for(tree, model), request.user), node_id)
