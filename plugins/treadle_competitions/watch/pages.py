"""The frame of every page of a competition."""

from typing import Any

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from treadle_competitions.models import Competition


def page_of(request: HttpRequest, name: str, competition: Competition, context: dict[str, Any]) -> HttpResponse:
    """Only members of the project get its tabs, or learn its name."""
    project = competition.project if competition.in_project else None
    return render(request, f"competitions/{name}.html", {"competition": competition, "project": project} | context)
