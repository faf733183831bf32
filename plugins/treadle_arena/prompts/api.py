from uuid import UUID

from ninja import Router, Schema

from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_arena.models import PromptSet
from treadle_arena.prompts import prompt_sets
from treadle_arena.science.prompts import Prompts

router = Router()


class PromptsOut(Schema):
    number: int
    revision: str
    prompts: Prompts


class PromptsChange(Prompts, frozen=True):
    revision: str | None = None


@router.get("/projects/{uuid:project_id}/prompts", response=PromptsOut)
def get_prompts(request: Request, project_id: UUID) -> PromptSet:
    return prompt_sets.prompts_of(project_for(request.user, project_id, plugin="arena"))


@router.put("/projects/{uuid:project_id}/prompts", response=PromptsOut)
def set_prompts(request: Request, project_id: UUID, body: PromptsChange) -> PromptSet:
    """Makes a new version for later tournaments and games. A prompt that is left out goes back to its default."""
    project = project_for(request.user, project_id, Role.EDITOR, "arena")
    return prompt_sets.set_prompts(
        project, request.user, Prompts(**body.model_dump(exclude={"revision"})), body.revision
    )
