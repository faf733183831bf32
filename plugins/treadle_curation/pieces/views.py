"""The public pages of a published piece."""

from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from treadle.sdk.links import shareable_url
from treadle.sdk.people import limit_rate, public
from treadle_curation.access import piece_for
from treadle_curation.models import Piece
from treadle_curation.pieces import cards
from treadle_curation.science import label_text
from treadle_curation.science.formats.records import children_of

CARDS_PER_MINUTE = 60


def _context(request: HttpRequest, piece: Piece) -> dict[str, Any]:
    return {
        "piece": piece,
        "link": shareable_url(request, piece.get_absolute_url()),
        "rows": label_text.rows(piece.label),
        "origins": {origin for origin, _ in piece.stretches},
    }


@public
@require_safe
@never_cache
def piece(request: HttpRequest, piece_id: UUID) -> HttpResponse:
    return render(request, "curation/piece.html", _context(request, piece_for(piece_id)))


@public
@require_safe
@never_cache
def multiverse(request: HttpRequest, piece_id: UUID, branch: int) -> HttpResponse:
    piece = piece_for(piece_id)
    nodes = piece.multiverse
    if branch >= len(nodes):
        raise Http404
    children = children_of(parent for parent, _ in nodes)
    while len(children[branch]) == 1:
        [branch] = children[branch]
    path = [branch]
    while (parent := nodes[path[-1]][0]) is not None:
        path.append(parent)
    context = _context(request, piece) | {
        "stretches": [each for index in reversed(path) for each in nodes[index][1]],
        "options": [(index, nodes[index][1]) for index in children[branch]],
        "back": next((index for index in path[1:] if len(children[index]) > 1), None),
    }
    return render(request, "curation/multiverse.html", context)


@public
@require_safe
@never_cache
@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[untyped-decorator]  # Its types allow a view no arguments.
def embed(request: HttpRequest, piece_id: UUID) -> HttpResponse:
    return render(request, "curation/embed.html", _context(request, piece_for(piece_id)))


@public
@require_safe
@never_cache
def badge(request: HttpRequest, piece_id: UUID) -> HttpResponse:
    words = piece_for(piece_id).headline
    width = round(len(words) * 6.3)
    context = {"words": words, "text_width": width, "width": width + 74}
    return render(request, "curation/badge.svg", context, "image/svg+xml; charset=utf-8")


@public
@require_safe
@never_cache
def card(request: HttpRequest, piece_id: UUID) -> HttpResponse:
    limit_rate(request, "preview cards", CARDS_PER_MINUTE)
    return HttpResponse(cards.card(piece_for(piece_id)), "image/png")
