"""Limits on sockets. Strangers are counted by address, which a whole classroom may share."""

from collections import Counter
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from django.http import HttpRequest

from treadle.accounts.limits import address_of, limit_rate
from treadle.accounts.models import Visitor
from treadle.errors import TooSoon

STRANGERS_SOCKETS = 1000
"""Open at once from one address, in one web process."""
STRANGERS_CONNECTIONS_PER_MINUTE = 1200
DENIALS_PER_MINUTE = 300

_open: Counter[str] = Counter()


class SocketLimits:
    """The counts that one socket adds to. Past a limit, a method raises `TooSoon`."""

    def __init__(self, scope: dict[str, Any], user: Visitor) -> None:
        self._request = HttpRequest()
        self._request.user = user
        self._request.META["REMOTE_ADDR"] = (scope.get("client") or [""])[0]

    @contextmanager
    def counted_as_open(self) -> Iterator[None]:
        """Use it only on the event loop, since the count has no lock."""
        address = address_of(self._request)
        if self._request.user.is_authenticated:
            yield
            return
        if _open[address] >= STRANGERS_SOCKETS:
            raise TooSoon("Your network has too many sockets open.", 60)
        _open[address] += 1
        try:
            yield
        finally:
            _open[address] -= 1
            if not _open[address]:
                del _open[address]

    def count_connection(self) -> None:
        if not self._request.user.is_authenticated:
            limit_rate(self._request, "socket connections", STRANGERS_CONNECTIONS_PER_MINUTE)

    def count_denial(self) -> None:
        limit_rate(self._request, "denied subscriptions", DENIALS_PER_MINUTE)
