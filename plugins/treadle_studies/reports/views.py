from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from treadle.sdk.people import limit_rate, public
from treadle_studies import access
from treadle_studies.reports import exports
from treadle_studies.reports.sections import report


@public
def published(request: HttpRequest, public_id: UUID) -> HttpResponse:
    limit_rate(request, "published studies", 60)
    study = access.published(public_id)
    return render(request, "studies/published.html", {"study": study, "sections": report(study)})


@public
def published_data(request: HttpRequest, public_id: UUID, form: exports.Format) -> HttpResponse:
    """Download a published study's data. It is a page, not an API route, so that hiding the study closes it."""
    limit_rate(request, "published studies", 60)
    return exports.export(access.published(public_id), form, "awaited" in request.GET)
