"""Loads all that each plugin declares, so that a broken one is named at start-up and not at its first use."""

from collections.abc import Callable, Iterable
from pkgutil import resolve_name
from typing import Any, Literal

from ninja import Router

from treadle.jobs.kinds import HOST_JOBS, JobKind
from treadle.live.topics import HOST_TOPICS, Topic
from treadle.plugins.discovery import BadPlugin, installed, resolve
from treadle.plugins.registry import SiteOffer
from treadle.projects.registry import Offer


def check_plugins() -> None:
    for name, plugin in installed().items():
        patterns = getattr(resolve(name, plugin.pages), "urlpatterns", [])
        if "home" not in [getattr(pattern, "name", None) for pattern in patterns]:
            raise BadPlugin(name, f"has no page named 'home' in {plugin.pages}")
        if plugin.api:
            _expect(name, plugin.api, Router)
        for target in plugin.offers:
            _expect(name, target, Offer, SiteOffer)
    _distinct("jobs", HOST_JOBS, JobKind, lambda kind: kind.name)
    _distinct("topics", HOST_TOPICS, Topic, lambda topic: topic.kind)


def _expect(plugin: str, target: str, *kinds: type) -> Any:
    if not isinstance(found := resolve(plugin, target), kinds):
        raise BadPlugin(plugin, f"names {target}, which is no {kinds[0].__name__}")
    return found


def _distinct(point: Literal["jobs", "topics"], hosts: Iterable[str], kind: type, key: Callable[[Any], str]) -> None:
    """Refuse two jobs or topics with one name, since the later would silently replace the earlier."""
    owners = {key(resolve_name(target)): "the host" for target in hosts}
    for name, plugin in installed().items():
        for target in getattr(plugin, point):
            if (called := key(_expect(name, target, kind))) in owners:
                raise BadPlugin(name, f"has a {kind.__name__} called {called!r}, and so does {owners[called]}")
            owners[called] = name
