"""A Redis cache that reuses its connections. Under ASGI, Django's own would connect again for each request."""

from functools import cache
from typing import Any

from django.core.cache.backends.redis import RedisCache, RedisCacheClient


@cache
def _client(url: str) -> RedisCacheClient:
    return RedisCacheClient([url], max_connections=1000)


class SharedRedisCache(RedisCache):
    """All instances share one pool of connections."""

    def __init__(self, server: str, params: dict[str, Any]) -> None:
        super().__init__(server, params)
        self._cache = _client(server)
