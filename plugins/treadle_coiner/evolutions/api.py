from uuid import UUID

from ninja import Router

from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, item_for
from treadle_coiner.access import coiner_for, removable
from treadle_coiner.evolutions import schemas
from treadle_coiner.evolutions.runs import delete_evolution, start_evolution
from treadle_coiner.models import Evolution
from treadle_coiner.science.naming_game import Game

router = Router()


@router.post("/projects/{uuid:project_id}/evolutions", response=schemas.EvolutionOut)
def create_evolution(request: Request, project_id: UUID, body: schemas.NewEvolution) -> Evolution:
    """Let words of the lexicon compete. The topic `evolution:ID` streams `rounds`."""
    project = coiner_for(request.user, project_id, Role.EDITOR)
    game = Game(**body.model_dump(exclude={"words", "biased"}))
    started = once(request, lambda: start_evolution(project, request.user, body.words, game, body.biased).pk)
    return get_evolution(request, started)


@router.get("/evolutions/{uuid:evolution_id}", response=schemas.EvolutionOut)
def get_evolution(request: Request, evolution_id: UUID) -> Evolution:
    return item_for(request.user, Evolution, evolution_id)


@router.delete("/evolutions/{uuid:evolution_id}")
def remove_evolution(request: Request, evolution_id: UUID) -> None:
    delete_evolution(removable(request.user, Evolution, evolution_id))
