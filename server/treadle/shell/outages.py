"""Recognising errors that mean the database or Redis is down, or a disk is full. They get a 503, not a 500."""

import errno

from django.conf import settings
from django.db import InterfaceError, OperationalError

MESSAGE = "The server cannot reach or write to its storage just now. Try again shortly."
DISK_FULL = (errno.ENOSPC, errno.EDQUOT, errno.EFBIG)


def is_outage(error: BaseException | None) -> bool:
    if settings.REDIS_URL:
        from redis import RedisError

        if isinstance(error, RedisError):
            return True
    if isinstance(error, OSError):
        return error.errno in DISK_FULL
    return isinstance(error, OperationalError | InterfaceError)
