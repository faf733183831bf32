"""The failures of a database, disk or Redis that is away for the moment."""

from django.conf import settings
from django.db import InterfaceError, OperationalError

MESSAGE = "The server cannot reach or write to its storage just now. Try again shortly."


def is_outage(error: BaseException | None) -> bool:
    if settings.REDIS_URL:
        from redis import RedisError

        if isinstance(error, RedisError):
            return True
    return isinstance(error, OperationalError | InterfaceError)
