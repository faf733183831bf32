"""Limits on request bodies. They are checked from the headers, before any of the body is read."""

import json
from collections.abc import Callable
from typing import Any

from channels.db import database_sync_to_async
from django.conf import settings

from treadle.errors import Refused
from treadle.shell import outages

MAX_UPLOAD = 100 * 2**20
MAX_STRANGERS_BODY = 64 * 2**10

Scope = dict[str, Any]


def with_body_limits(application: Any, user_of: Callable[[Scope], Any]) -> Any:
    """Wrap an ASGI application. `user_of` says who sent a request, and is asked only about large bodies."""

    async def limited(scope: Scope, receive: Any, send: Any) -> None:
        try:
            if _checked_size(scope) > MAX_STRANGERS_BODY:
                await database_sync_to_async(_check_sender, thread_sensitive=False)(scope, user_of)
            await application(scope, receive, send)
        except Refused as refusal:
            headers = [(b"content-type", b"application/json")]
            await send({"type": "http.response.start", "status": refusal.status, "headers": headers})
            await send({"type": "http.response.body", "body": json.dumps({"detail": refusal.message}).encode()})

    return limited


def _checked_size(scope: Scope) -> int:
    headers = dict(scope["headers"])
    if b"transfer-encoding" in headers:
        raise Refused("The request must give its Content-Length.", 411)
    is_upload = headers.get(b"content-type", b"").startswith(b"multipart/")
    limit = MAX_UPLOAD if is_upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
    if (size := int(headers.get(b"content-length", 0))) > limit:
        raise Refused(f"The {'upload' if is_upload else 'request'} is over the limit of {limit >> 20} MB.", 413)
    return size


def _check_sender(scope: Scope, user_of: Callable[[Scope], Any]) -> None:
    try:
        user = user_of(scope)
    except Exception as error:
        if outages.is_outage(error):
            raise Refused(outages.MESSAGE, 503) from error
        raise
    if not user.is_authenticated:
        raise Refused(f"Sign in, or send a valid API token, to send more than {MAX_STRANGERS_BODY >> 10} kB.", 401)
    if user.is_guest:
        raise Refused("That is more than a guest can send. Try a shorter text.", 413)
