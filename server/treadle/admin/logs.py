"""A log line for each request."""

import logging
import time
from typing import Any

from django.core.exceptions import MiddlewareNotUsed
from django.http import HttpRequest, HttpResponse
from django.utils.deprecation import MiddlewareMixin

logger = logging.getLogger(__name__)
_BEGAN = "treadle.began"


class LogRequests(MiddlewareMixin):
    """It gives the route and never the path, since some paths are secret links."""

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
            "route": f"/{request.resolver_match.route}" if request.resolver_match else None,
            "status": response.status_code,
            "ms": round(1000 * (time.monotonic() - request.META[_BEGAN]), 1),
        }
        logger.info("%(method)s %(route)s %(status)s in %(ms)s ms", details, extra=details)
        return response
