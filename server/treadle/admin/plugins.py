"""Switching a plugin on and off for the whole install."""

from collections.abc import Callable
from typing import Any

from django.db import transaction
from django.http import HttpRequest, HttpResponse, HttpResponseBase
from django.utils.deprecation import MiddlewareMixin

from treadle.accounts.audit import audit
from treadle.accounts.models import Policy, User
from treadle.errors import Refused
from treadle.live.events import recheck_access
from treadle.plugins.declaration import Plugin
from treadle.plugins.discovery import installed
from treadle.plugins.switches import enabled
from treadle.shell.views import problem


def obstacles(plugin: Plugin) -> list[str]:
    """The titles of the plugins that must be switched the same way before this one can be."""
    on = enabled()
    if plugin.name in on:
        return [each.title for each in on.values() if plugin.name in each.requires]
    return [installed()[name].title for name in plugin.requires if name not in on]


@transaction.atomic
def switch(admin: User, plugin: Plugin, on: bool) -> None:
    with Policy.changing() as policy:
        off = set(policy.plugins_off) - {plugin.name} if on else {*policy.plugins_off, plugin.name}
        for each in installed().values():
            if each.name not in off and (missing := [installed()[name].title for name in each.requires if name in off]):
                raise Refused(f"{each.title} cannot be on without {' and '.join(missing)}.", 409)
        policy.plugins_off = sorted(off)
    audit(admin, f"switched {plugin.title} {'on' if on else 'off'}")
    recheck_access()


class HideSwitchedOff(MiddlewareMixin):
    """Answers 404 for every URL of a plugin that is off, including public pages that check no project."""

    def process_view(
        self, request: HttpRequest, view_func: Callable[..., HttpResponseBase], view_args: Any, view_kwargs: Any
    ) -> HttpResponse | None:
        name = request.path.removeprefix("/api/v1").split("/")[1]
        if name in installed() and name not in enabled():
            return problem(request, f"The admin has switched {installed()[name].title} off.", 404)
        return None
