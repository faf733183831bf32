"""The sequence numbers of each topic's events.

Numbers start at the current time. If a counter expires or Redis loses it, the new one is higher, so pages see a gap and
reload.
"""

import asyncio
import time
from collections.abc import Callable

from django.conf import settings
from django.core.cache import cache

KEPT_SECONDS = 60 * 60


async def next_number(topic: str) -> int:
    return await _counted(topic, cache.incr)


async def latest_number(topic: str) -> int:
    return await _counted(topic, cache.get)


async def _counted(topic: str, read: Callable[[str], int]) -> int:
    def count() -> int:
        key, start = f"events:{topic}", time.time_ns() // 1000
        return start if cache.add(key, start, KEPT_SECONDS) else read(key) or start

    return await asyncio.to_thread(count) if settings.REDIS_URL else count()
