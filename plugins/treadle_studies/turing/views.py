from typing import Any
from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from treadle.sdk.people import Request, User
from treadle_studies import access
from treadle_studies.models import Study
from treadle_studies.turing import imitators
from treadle_studies.turing.results import may_judge


def turing_context(study: Study, user: User) -> dict[str, Any]:
    """What a Turing study's page shows beside its report."""
    return {"rungs": study.rungs.select_related("version"), "may_judge": may_judge(study, user.pk)}


def curate(request: Request, study_id: UUID) -> HttpResponse:
    study = access.turing_for(request.user, study_id)
    reply = imitators.awaited(study, request.user)
    due = reply and reply.created_at + imitators.CURATING_TIME
    return render(
        request, "studies/curate.html", {"project": study.project, "study": study, "reply": reply, "due": due}
    )
