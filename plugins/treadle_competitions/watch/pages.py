"""The frame of every page of a competition."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from treadle_competitions.models import Competition


def page_of(request: HttpRequest, name: str, competition: Competition, context: dict[str, Any]) -> HttpResponse:
    """Render a competition's page. Only members of the project see the project's name and tabs."""
    project = competition.project if competition.in_project else None
    return render(request, f"competitions/{name}.html", {"competition": competition, "project": project} | context)
