from typing import Any
from uuid import UUID

from ninja import Router

from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_studies.access import PLUGIN
from treadle_studies.schemas import Listed, listed
from treadle_studies.science.designs import Imitation
from treadle_studies.turing import imitators

router = Router()


@router.post("/projects/{uuid:project_id}/turing", response=Listed)
def create_turing(request: Request, project_id: UUID, body: Imitation) -> Any:
    project = project_for(request.user, project_id, Role.EDITOR, PLUGIN)
    return once(request, lambda: listed(imitators.create(project, request.user, body)))
