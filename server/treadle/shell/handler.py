"""Django under ASGI, with each request's middleware and view run in one go on a lasting thread.

Django's own handler crosses between the event loop and a new thread for every middleware, and opens the database anew.
"""

from concurrent.futures import ThreadPoolExecutor

from channels.db import database_sync_to_async
from django.core.handlers.asgi import ASGIHandler
from django.http import HttpRequest, HttpResponseBase

REQUESTS_AT_ONCE = 64


class Handler(ASGIHandler):
    def __init__(self) -> None:
        self.load_middleware(is_async=False)
        threads = ThreadPoolExecutor(REQUESTS_AT_ONCE, "request")
        self._respond = database_sync_to_async(self.get_response, thread_sensitive=False, executor=threads)

    async def get_response_async(self, request: HttpRequest) -> HttpResponseBase:
        response: HttpResponseBase = await self._respond(request)
        return response
