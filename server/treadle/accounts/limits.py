"""Limits on how often a person, or a stranger's address, may do something."""

import ipaddress
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from django.core.cache import cache
from django.http import HttpRequest
from django.utils.crypto import salted_hmac
from ninja.throttling import BaseThrottle

from treadle.errors import TooSoon

CALLS_PER_MINUTE = 3000


def address_of(request: HttpRequest) -> str:
    """A key for the caller's address, hashed so that no address is stored. An IPv6 /64 counts as one address."""
    address = request.META.get("REMOTE_ADDR", "")
    with suppress(ValueError):
        parsed = ipaddress.IPv6Address(address)
        address = str(parsed.ipv4_mapped or ipaddress.IPv6Network((parsed, 64), strict=False))
    return f"address:{salted_hmac('treadle.addresses', address, algorithm='sha256').hexdigest()[:32]}"


def limit_rate(request: HttpRequest, what: str, most: int, seconds: int = 60) -> None:
    """Refuse more than `most` of `what` in `seconds`, per person or, for strangers, per address."""
    _count(request, what, most, seconds)


@contextmanager
def limit_failures(request: HttpRequest, what: str, most: int, seconds: int = 60) -> Iterator[None]:
    """Like `limit_rate`, but counts only the `with` blocks that raise. Use it to limit wrong guesses at a code."""
    count = _count(request, what, most, seconds)
    yield
    cache.decr(count)


def _count(request: HttpRequest, what: str, most: int, seconds: int) -> str:
    """Returns the counter's key."""
    now, key = time.time(), f"rate:{what.replace(' ', '-')}:{request.user.pk or address_of(request)}"
    began = cache.get_or_set(key, now, seconds) or now
    # The count is kept for two windows. If it expired during `incr`, Redis would recreate it with no expiry.
    count = f"{key}:{began}"
    if not cache.add(count, 1, 2 * seconds) and cache.incr(count) > most:
        raise TooSoon(f"That is more than {most:,} {what} in {seconds:,} seconds.", began + seconds - now)
    return count


class PerPersonThrottle(BaseThrottle):
    def allow_request(self, request: HttpRequest) -> bool:
        limit_rate(request, "API calls", CALLS_PER_MINUTE)
        return True
