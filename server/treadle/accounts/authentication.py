"""Who is calling: a session with its CSRF token, an API token, or a stranger."""

from collections.abc import Callable
from typing import Any, TypeVar

from django.contrib.auth.decorators import login_not_required
from django.contrib.auth.models import AnonymousUser
from django.core.cache import cache
from django.http import Http404, HttpRequest
from ninja.security import HttpBearer, SessionAuth
from ninja.throttling import BaseThrottle

from treadle.accounts.models import ApiToken, User, Visitor, digest
from treadle.errors import Refused

View = TypeVar("View", bound=Callable[..., Any])
CALLS_PER_MINUTE = 3000


class Request(HttpRequest):
    """A request by someone who is signed in, as all are unless the view is public."""

    user: User


def token_owner(secret: str) -> User | None:
    token = ApiToken.objects.select_related("user").filter(digest=digest(secret), user__is_active=True).first()
    return token.user if token else None


class Token(HttpBearer):
    def authenticate(self, request: HttpRequest, token: str) -> User | None:
        if user := token_owner(token):
            request.user = user
        return user


class Session(SessionAuth):
    def __call__(self, request: HttpRequest) -> Any:
        # Without this, a stranger's POST would be told about CSRF, not to sign in.
        return super().__call__(request) if request.user.is_authenticated else None


def _stranger(request: HttpRequest) -> AnonymousUser:
    return AnonymousUser()


SIGNED_IN: list[Any] = [Token(), Session()]
ANYONE: list[Any] = [*SIGNED_IN, _stranger]
"""The `auth` of an endpoint that strangers may call."""


def public(view: View) -> View:
    """Opens a page to strangers."""
    return login_not_required(view)


def require_admin(user: Visitor) -> None:
    if not (isinstance(user, User) and user.is_admin):
        raise Http404


def limit_rate(request: HttpRequest, what: str, most: int, seconds: int = 60) -> None:
    """Refuse more than `most` of `what` in `seconds`, per person or, for strangers, per address."""
    key = f"rate:{what.replace(' ', '-')}:{request.user.pk or request.META.get('REMOTE_ADDR')}"
    if not cache.add(key, 1, seconds) and _count(key) > most:
        raise Refused(f"That is more than {most:,} {what} in {seconds} seconds. Wait a little, then try again.", 429)


def _count(key: str) -> int:
    try:
        return cache.incr(key)
    except ValueError:  # The window ended this instant.
        return 1


class PerPersonThrottle(BaseThrottle):
    def allow_request(self, request: HttpRequest) -> bool:
        limit_rate(request, "API calls", CALLS_PER_MINUTE)
        return True
