from typing import Any
from uuid import UUID

from django.db.models import Prefetch
from ninja import Router

from treadle.sdk.jobs import describe, once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, item_for
from treadle_coiner.access import coiner_for
from treadle_coiner.gaps import schemas, surveys
from treadle_coiner.models import Gap, GapState, Search, Survey
from treadle_coiner.searches.api import get_search
from treadle_coiner.searches.encoders import find_space
from treadle_coiner.searches.schemas import NewCoining, SearchOut

router = Router()


@router.get("/projects/{uuid:project_id}/gaps", response=schemas.Gaps)
def get_gaps(request: Request, project_id: UUID) -> Any:
    project = coiner_for(request.user, project_id)
    made = Survey.objects.filter(project=project).select_related("space", "job").order_by("-created_at")
    gaps = Gap.objects.select_related("search").defer("search__picture").prefetch_related("search__words")
    latest, finished = made.first(), made.exclude(found=None).prefetch_related(Prefetch("gaps", gaps)).first()
    earlier = list(gaps.filter(project=project).exclude(survey=finished).exclude(state=GapState.NEW))
    return {
        "survey": finished,
        "job": describe(latest.job) if latest and latest.job else None,
        "kept": [gap for gap in earlier if gap.state == GapState.KEPT],
        "dismissed": [gap for gap in earlier if gap.state == GapState.DISMISSED],
    }


@router.post("/projects/{uuid:project_id}/surveys", response=schemas.SurveyOut)
def create_survey(request: Request, project_id: UUID, body: schemas.NewSurvey) -> Survey:
    """Look for gaps. The topic `coiner:PROJECT` says `gaps` when they change."""
    project, space = coiner_for(request.user, project_id, Role.EDITOR), find_space(body.space)
    started = once(request, lambda: surveys.start_survey(project, request.user, space, body.probes, body.seed).pk)
    return item_for(request.user, Survey, started)


@router.patch("/gaps/{uuid:gap_id}", response=schemas.GapOut)
def mark_gap(request: Request, gap_id: UUID, body: schemas.GapChange) -> Gap:
    gap = item_for(request.user, Gap, gap_id, Role.EDITOR)
    surveys.mark(gap, request.user, body.state)
    return gap


@router.post("/gaps/{uuid:gap_id}/name", response=SearchOut)
def name_gap(request: Request, gap_id: UUID, body: NewCoining) -> Search:
    """Keep the gap, and coin words for it."""
    gap, controls = item_for(request.user, Gap, gap_id, Role.EDITOR), body.controls.checked()
    return get_search(request, once(request, lambda: surveys.name_gap(gap, request.user, controls, body.definition).pk))
