"""Django makes a cache object for each request under ASGI, and with it a new connection to Redis."""

from functools import cache
from typing import Any

from django.core.cache.backends.redis import RedisCache, RedisCacheClient


@cache
def _client(url: str) -> RedisCacheClient:
    return RedisCacheClient([url], max_connections=1000)


class SharedRedisCache(RedisCache):
    """All share one pool of connections."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        self._cache = _client(server)
