"""Logs of requests. They give the route and never the path, since some paths are secret links."""

import logging
import time
from typing import Any

from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

logger = logging.getLogger(__name__)
_BEGAN = "treadle.began"


def _route(request: HttpRequest) -> str | None:
    return f"/{request.resolver_match.route}" if request.resolver_match else None


class WithoutPaths(logging.Filter):
    """Replaces the path with the route in Django's own log line about a failed request."""

    def filter(self, record: logging.LogRecord) -> bool:
        if request := vars(record).pop("request", None):
            record.msg, record.args = "%s %s failed", (request.method, _route(request))
        return True


class LogRequests(MiddlewareMixin):
    def __init__(self, get_response: Any) -> None:
        if not logger.isEnabledFor(logging.INFO):
            raise MiddlewareNotUsed
        super().__init__(get_response)

    def process_request(self, request: HttpRequest) -> None:
        request.META[_BEGAN] = time.monotonic()

    def process_response(self, request: HttpRequest, response: HttpResponse) -> HttpResponse:
        details = {
            "event": "request",
            "method": request.method,
            "route": _route(request),
            "status": response.status_code,
            "ms": round(1000 * (time.monotonic() - request.META[_BEGAN]), 1),
        }
        logger.info("%(method)s %(route)s %(status)s in %(ms)s ms", details, extra=details)
        return response
