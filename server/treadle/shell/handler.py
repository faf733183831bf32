"""Django under ASGI, with each request's middleware and view run in one go on a lasting thread.

Django's own handler crosses between the event loop and a new thread for every middleware, and opens the database anew.
"""

import threading
from concurrent.futures import ThreadPoolExecutor
from typing import Any

from channels.db import database_sync_to_async
from django.core.exceptions import RequestAborted
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase

from treadle.subprocesses.interrupts import hung_up

REQUESTS_AT_ONCE = 64


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        threads = ThreadPoolExecutor(REQUESTS_AT_ONCE, "request")
        self._respond = database_sync_to_async(self.get_response, thread_sensitive=False, executor=threads)

    async def handle(self, scope: Any, receive: Any, send: Any) -> None:
        hung_up.set(threading.Event())
        await super().handle(scope, receive, send)

    async def listen_for_disconnect(self, receive: Any) -> None:
        try:
            await super().listen_for_disconnect(receive)
        except RequestAborted:
            hung_up.get().set()
            raise

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = await self._respond(request)
        return response
