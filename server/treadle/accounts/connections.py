"""Who is behind an ASGI connection, for code that runs outside Django's middleware: sockets and the body limits."""

from importlib import import_module
from typing import Any

from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest, parse_cookie

from treadle.accounts.authentication import token_owner
from treadle.accounts.models import Visitor


def headers_of(scope: dict[str, Any]) -> dict[str, str]:
    return {name.decode("latin-1"): value.decode("latin-1") for name, value in scope["headers"]}


def user_of(scope: dict[str, Any]) -> Visitor:
    """The owner of the connection's token or session. Each call reads the database, so a sign-out is noticed."""
    headers = headers_of(scope)
    scheme, _, secret = headers.get("authorization", "").partition(" ")
    if scheme.lower() == "bearer":
        return token_owner(secret) or AnonymousUser()
    request = HttpRequest()
    key = parse_cookie(headers.get("cookie", "")).get(settings.SESSION_COOKIE_NAME)
    request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
    return get_user(request)
