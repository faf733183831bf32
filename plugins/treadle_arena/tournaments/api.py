from typing import Annotated, Literal
from uuid import UUID

from django.db.models import QuerySet
from django.http import HttpResponse
from ninja import Router
from pydantic import Field

from treadle.sdk.jobs import JobOut, describe, once
from treadle.sdk.people import Request
from treadle.sdk.projects import Project, Role, project_for
from treadle_arena.access import tournament_for
from treadle_arena.agents import roster
from treadle_arena.models import Tournament, Version
from treadle_arena.science.plans import MOST_TRIALS
from treadle_arena.tournaments import exports, lifecycle, probes, results, schemas

router = Router()


def _matches_and_judge(
    request: Request, project: Project, body: schemas.NewTournament
) -> tuple[lifecycle.Matches, Version | None]:
    versions = [roster.current(project, request.user, agent) for agent in body.agents]
    judge = roster.current(project, request.user, body.judge) if body.judge else None
    return lifecycle.matches_among(versions, body.plan), judge


@router.get("/projects/{uuid:project_id}/tournaments", response=list[schemas.TournamentOut])
def list_tournaments(request: Request, project_id: UUID) -> QuerySet[Tournament]:
    project = project_for(request.user, project_id, plugin="arena")
    return Tournament.objects.filter(project=project).order_by("-created_at")


@router.post("/projects/{uuid:project_id}/estimate", response=lifecycle.Estimate)
def estimate_tournament(request: Request, project_id: UUID, body: schemas.NewTournament) -> lifecycle.Estimate:
    """The most that a tournament could take."""
    project = project_for(request.user, project_id, Role.EDITOR, "arena")
    matches, judge = _matches_and_judge(request, project, body)
    return lifecycle.estimate(project, request.user, matches, body.plan, judge)


@router.post("/projects/{uuid:project_id}/tournaments", response=schemas.TournamentOut)
def start_tournament(request: Request, project_id: UUID, body: schemas.NewTournament) -> Tournament:
    project = project_for(request.user, project_id, Role.EDITOR, "arena")
    matches, judge = _matches_and_judge(request, project, body)
    seed = bytes.fromhex(body.seed)
    started = once(
        request, lambda: lifecycle.start(project, request.user, body.title, matches, body.plan, judge, seed).pk
    )
    return tournament_for(request.user, started)


@router.post("/projects/{uuid:project_id}/tournaments/ready-made", response=schemas.TournamentOut)
def start_ready_made_tournament(request: Request, project_id: UUID) -> Tournament:
    project = project_for(request.user, project_id, Role.EDITOR, "arena")
    return tournament_for(request.user, once(request, lambda: lifecycle.start_ready_made(project, request.user).pk))


@router.get("/tournaments/{uuid:tournament_id}", response=results.Results)
def get_results(
    request: Request, tournament_id: UUID, epsilon: Annotated[float, Field(ge=0.01, le=0.45)] | None = None
) -> results.Results:
    """The topic `tournament:ID` sends `change` when there is more, and `typing:ID` the text under way by trial."""
    return results.results_of(tournament_for(request.user, tournament_id), epsilon)


@router.delete("/tournaments/{uuid:tournament_id}")
def delete_tournament(request: Request, tournament_id: UUID) -> None:
    """Whoever started a tournament can delete it, and so can the project's owners."""
    own = tournament_for(request.user, tournament_id).created_by_id == request.user.pk
    lifecycle.delete(tournament_for(request.user, tournament_id, Role.EDITOR if own else Role.OWNER), request.user)


@router.post("/tournaments/{uuid:tournament_id}/pause")
def pause_tournament(request: Request, tournament_id: UUID) -> None:
    lifecycle.pause(tournament_for(request.user, tournament_id, Role.EDITOR))


@router.post("/tournaments/{uuid:tournament_id}/resume")
def resume_tournament(request: Request, tournament_id: UUID, body: schemas.CapsChange) -> None:
    """Caps that are left out stay as they are. A finished tournament goes on if a cap is raised."""
    tournament = tournament_for(request.user, tournament_id, Role.EDITOR)
    once(request, lambda: lifecycle.resume(tournament, request.user, body, body.revision))


@router.get("/tournaments/{uuid:tournament_id}/trials", response=list[results.Transcript])
def list_trials(
    request: Request,
    tournament_id: UUID,
    pair: int | None = None,
    show: Literal["all", "fooled", "caught", "self", "failed"] = "all",
    offset: Annotated[int, Field(ge=0, le=MOST_TRIALS)] = 0,
) -> list[results.Transcript]:
    """Twenty at a time: a pair's in order of launch, or with no pair the newest."""
    return results.transcripts(tournament_for(request.user, tournament_id), pair, show, offset)


@router.get("/tournaments/{uuid:tournament_id}/probes", response=list[probes.Probe])
def get_probes(request: Request, tournament_id: UUID) -> list[probes.Probe]:
    return probes.read_probes(tournament_for(request.user, tournament_id))


@router.post("/tournaments/{uuid:tournament_id}/probes", response=JobOut)
def start_probes(request: Request, tournament_id: UUID) -> JobOut:
    """Probe each imitator's consistency, with 32 replies."""
    return describe(probes.start_probes(tournament_for(request.user, tournament_id, Role.EDITOR), request.user))


@router.get("/tournaments/{uuid:tournament_id}/export")
def export_trials(request: Request, tournament_id: UUID, form: exports.Format = "jsonl") -> HttpResponse:
    return exports.export(tournament_for(request.user, tournament_id), form)
