"""A project's page for publishing, and the published pages."""

from typing import Any
from uuid import UUID

from csp.decorators import csp_replace
from django.http import Http404, HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.cache import never_cache
from django.views.decorators.clickjacking import xframe_options_exempt
from django.views.decorators.http import require_safe

from treadle.accounts.authentication import Request, public
from treadle.accounts.limits import limit_rate
from treadle.addresses import shareable_url
from treadle.demos import exhibits, publications
from treadle.demos.models import Publication
from treadle.projects.access import can_manage, project_for

VIEWS_PER_MINUTE = 120


def project_publications(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id)
    stored = {(each.kind, each.item): each for each in Publication.objects.filter(project=project)}
    others = exhibits.in_project(project)
    ids = [each.pk for each in stored.values()] + [each.id for _, found in others for each in found]
    context = {
        "project": project,
        "owner": can_manage(request.user, project),
        "kinds": [
            (kind, [(item, title, stored.get((key, item))) for item, title in kind.titles(project).items()])
            for key, kind in publications.kinds_in(project).items()
        ],
        "others": others,
        "hidden": exhibits.hidden_among(ids),
        "site": shareable_url(request, "/").rstrip("/"),
    }
    return render(request, "demos/publications.html", context)


@public
@require_safe
@never_cache
def page(request: HttpRequest, publication_id: UUID) -> HttpResponse:
    return render(request, "demos/publication.html", _context(request, publication_id))


@public
@require_safe
@never_cache
@xframe_options_exempt
@csp_replace({"frame-ancestors": ["*"]})  # type: ignore[untyped-decorator]
def embed(request: HttpRequest, publication_id: UUID) -> HttpResponse:
    return render(request, "demos/embed.html", _context(request, publication_id))


def _context(request: HttpRequest, publication_id: UUID) -> dict[str, Any]:
    limit_rate(request, "public pages", VIEWS_PER_MINUTE)
    if not (found := publications.find(publication_id)):
        raise Http404
    return {
        "published": found,
        "demo_of": found.kind.key.partition(".")[0],
        "ask_path": f"demos/publications/{publication_id}/ask",
        **found.kind.context(found.publication.project, found.publication.item),
    }
