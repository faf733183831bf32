from typing import Any
from uuid import UUID

from ninja import Router

from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_competitions.sdk.teams import organised_by
from treadle_studies.access import PLUGIN
from treadle_studies.competition_bots import entrants
from treadle_studies.schemas import Url

router = Router()


@router.post("/competitions/{uuid:competition_id}/bots", response=Url)
def enter_bot(request: Request, competition_id: UUID, body: entrants.EntrantDesign) -> Any:
    """Enter a bot as a team of its own, before writing opens."""
    competition = organised_by(request.user, competition_id)
    project = project_for(request.user, competition.project_id, Role.EDITOR, PLUGIN)

    def act() -> dict[str, str]:
        entrants.enter(project, competition, body)
        return {"url": competition.url}

    return once(request, act)
