from typing import Any
from uuid import UUID

from django.db.models import Prefetch
from django.http import HttpResponse
from django.shortcuts import render

from treadle.sdk.people import Request
from treadle.sdk.projects import Project, item_for
from treadle_coiner.access import coiner_for
from treadle_coiner.lexicon.words import lexicon_of
from treadle_coiner.models import Evolution, Search, Word
from treadle_coiner.searches.actions import searches_in
from treadle_coiner.searches.choices import model_choices
from treadle_coiner.searches.encoders import NO_PICTURE_MODEL

SECTIONS = {"home": "Coin", "lexicon": "Lexicon", "gaps": "Gaps", "game": "Guessing game", "evolutions": "Evolution"}
LEDES = {
    "home": "Describe something that has no word, and get new ones for it.",
    "lexicon": "The words that this project has kept.",
    "gaps": "Find meanings that lie between familiar words, and have no word of their own.",
    "game": "Pick the new word that has the meaning. Your guesses show which words explain themselves.",
    "evolutions": "Let your words compete among agents, and see which catches on.",
}
RECENT = 50


def home(request: Request, project_id: UUID) -> HttpResponse:
    project = coiner_for(request.user, project_id)
    words = Prefetch("words", Word.objects.only("word", "kept", "search").order_by("rank"))
    searches = searches_in(project).prefetch_related(words)[:RECENT]
    return _page(request, project, "home", "home", searches=searches)


def section(request: Request, project_id: UUID, name: str) -> HttpResponse:
    return _page(request, coiner_for(request.user, project_id), name, "page")


def evolutions(request: Request, project_id: UUID) -> HttpResponse:
    project = coiner_for(request.user, project_id)
    runs = Evolution.objects.filter(project=project).defer("rounds").order_by("-created_at")[:RECENT]
    return _page(request, project, "evolutions", "evolutions", runs=runs)


def search(request: Request, search_id: UUID) -> HttpResponse:
    found = item_for(request.user, Search, search_id)
    return _page(request, found.project, "home", "page", view="search", item=found.pk)


def evolution(request: Request, evolution_id: UUID) -> HttpResponse:
    found = item_for(request.user, Evolution, evolution_id)
    return _page(request, found.project, "evolutions", "page", view="evolution", item=found.pk)


def dictionary(request: Request, project_id: UUID) -> HttpResponse:
    project = coiner_for(request.user, project_id)
    return render(request, "coiner/dictionary.html", {"project": project, "words": lexicon_of(project)})


def _page(
    request: Request, project: Project, tab: str, template: str, view: str = "", item: UUID | None = None, **more: Any
) -> HttpResponse:
    """`setting` is what frontend/coiner/main.tsx is given."""
    setting = {
        "view": view or tab,
        "project": project.pk,
        "item": item,
        "editable": project.editable,
        "archived": project.archived,
        "models": model_choices(request.user).model_dump() if (view or tab) in ("home", "gaps") else None,
        "guest": request.user.is_guest,
        "noPictureModel": NO_PICTURE_MODEL,
    }
    context = {"project": project, "setting": setting, "sections": SECTIONS, "tab": tab, "title": SECTIONS[tab]}
    return render(request, f"coiner/{template}.html", context | {"lede": "" if item else LEDES[tab]} | more)
