from typing import Any
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from ninja import Router

from treadle.sdk.people import Request
from treadle_quotes.access import classifier_for
from treadle_quotes.figures import game, points, schemas
from treadle_quotes.models import Study
from treadle_quotes.schemas import CLASSIFIER

router = Router()


@router.get(f"{CLASSIFIER}/figures", response=schemas.Figures)
def get_figures(request: Request, classifier_id: UUID) -> Any:
    studies = Study.objects.filter(classifier=classifier_for(request.user, classifier_id))
    return studies.values("report", "comparison").first() or {}


@router.get(f"{CLASSIFIER}/map", response=list[schemas.Point])
def get_map(request: Request, classifier_id: UUID) -> HttpResponse:
    return JsonResponse(points.points_of(classifier_for(request.user, classifier_id)), safe=False)


@router.get(f"{CLASSIFIER}/game", response=list[schemas.Round])
def get_game(request: Request, classifier_id: UUID) -> Any:
    return game.rounds_of(classifier_for(request.user, classifier_id))
