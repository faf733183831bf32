"""Limits on request bodies, applied before Django spools one to disk."""

import json
from typing import Any

from django.conf import settings

MOST_UPLOADED = 100 * 2**20


def with_body_limits(application: Any) -> Any:
    async def limited(scope: dict[str, Any], receive: Any, send: Any) -> None:
        headers = dict(scope["headers"])
        upload = headers.get(b"content-type", b"").startswith(b"multipart/")
        most = MOST_UPLOADED if upload else settings.DATA_UPLOAD_MAX_MEMORY_SIZE
        if b"transfer-encoding" in headers:
            await _refuse(send, 411, "The request must give its Content-Length.")
        elif int(headers.get(b"content-length", 0)) > most:
            await _refuse(send, 413, f"The {'upload' if upload else 'request'} is over the limit of {most >> 20} MB.")
        else:
            await application(scope, receive, send)

    return limited


async def _refuse(send: Any, status: int, message: str) -> None:
    await send({"type": "http.response.start", "status": status, "headers": [(b"content-type", b"application/json")]})
    await send({"type": "http.response.body", "body": json.dumps({"detail": message}).encode()})
