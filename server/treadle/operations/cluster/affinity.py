"""The key that keeps a tree's or an entry's model calls on one worker, whose prefix cache then holds its text.

The key is the first UUID in a request's path, or in a job's topic or arguments. So plugins pass nothing.
"""

import re
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from contextvars import ContextVar

from django.http import HttpRequest, HttpResponse

from treadle.jobs.models import Job, Lane

_UUID = re.compile(r"[0-9a-f]{8}(-[0-9a-f]{4}){3}-[0-9a-f]{12}")

key: ContextVar[str] = ContextVar("affinity", default="")


def middleware(get_response: Callable[[HttpRequest], HttpResponse]) -> Callable[[HttpRequest], HttpResponse]:
    def respond(request: HttpRequest) -> HttpResponse:
        with _key_from(request.path):
            return get_response(request)

    return respond


def for_job(job: Job) -> AbstractContextManager[None]:
    """Set the key for a job's model calls.

    A batch job has none. It uses the models of the worker that runs it, and so does not slow interactive work
    elsewhere.
    """
    return _key_from("" if job.lane == Lane.BATCH else f"{job.topic} {job.arguments}")


@contextmanager
def _key_from(text: str) -> Iterator[None]:
    token = key.set(found[0] if (found := _UUID.search(text)) else "")
    try:
        yield
    finally:
        key.reset(token)
