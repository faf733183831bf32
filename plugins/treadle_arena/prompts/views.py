from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from treadle.sdk.people import Request
from treadle.sdk.projects import project_for
from treadle_arena.models import PromptSet
from treadle_arena.prompts import prompt_sets
from treadle_arena.science.prompts import Prompts


def prompts(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin="arena")
    prompt_sets.prompts_of(project)
    sets = [
        (each, [(name, field.title, each.fields[name]) for name, field in Prompts.model_fields.items()])
        for each in PromptSet.objects.filter(project=project).select_related("created_by")
    ]
    return render(request, "arena/prompts.html", {"project": project, "sets": sets})
