"""The health check and the pages that say what went wrong."""

import sys

from django.contrib.auth.decorators import login_not_required
from django.db import connection
from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import render
from django.template.loader import render_to_string

from treadle.errors import Refused
from treadle.shell import outages

TITLES = {
    403: "Not allowed",
    404: "Not found",
    409: "Not just now",
    429: "Come back soon",
    500: "Something broke",
    503: "Come back soon",
}


@login_not_required
def health(request: HttpRequest) -> HttpResponse:
    connection.ensure_connection()
    return HttpResponse("ok\n", content_type="text/plain")


def _wants_json(request: HttpRequest) -> bool:
    """Someone who follows a link into the API, such as a download, gets a page. Only browsers ask for XHTML."""
    return request.path.startswith("/api/") and "application/xhtml+xml" not in request.headers.get("Accept", "")


def problem(request: HttpRequest, message: str, status: int) -> HttpResponse:
    if _wants_json(request):
        return JsonResponse({"detail": message}, status=status)
    context = {"title": TITLES.get(status, "That did not work"), "message": message}
    return render(request, "shell/problem.html", context, status=status)


def refusal_page(request: HttpRequest, refusal: Refused) -> HttpResponse:
    response = problem(request, refusal.message, refusal.status)
    for name, value in refusal.headers.items():
        response[name] = value
    return response


def bad_request(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    message = "The request was malformed, too large, or sent to a name that this server does not answer to.\n"
    return HttpResponse(message, content_type="text/plain", status=400)


def not_found(request: HttpRequest, exception: Exception | None = None) -> HttpResponse:
    return problem(request, "There is no such page, or it is not shared with you.", 404)


def csrf_failure(request: HttpRequest, reason: str = "") -> HttpResponse:
    return problem(request, "That form was out of date. Go back, reload the page and send it again.", 403)


def server_error(request: HttpRequest) -> HttpResponse:
    message, status = "The fault is the server's, and the admin's log has the details. Try again.", 500
    if outages.is_outage(sys.exception()):
        message, status = outages.MESSAGE, 503
    if _wants_json(request):
        return JsonResponse({"detail": message}, status=status)
    # Rendered without the request, since looking up its user may be what failed.
    context = {"title": TITLES[status], "message": message}
    return HttpResponse(render_to_string("shell/problem.html", context), status=status)
