"""Typed registries, through which plugins offer each other things without importing each other."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from treadle.plugins.declaration import Plugin
from treadle.plugins.discovery import declared
from treadle.plugins.switches import enabled
from treadle.projects.models import Project

T = TypeVar("T")


@dataclass(frozen=True)
class Registry(Generic[T]):
    name: str

    def offer(self, find: Callable[[Project], Iterable[T]]) -> "Offer[T]":
        """Decorates a function that lists what a plugin offers in a project. Name it in `Plugin.offers`."""
        return Offer(self, find)

    def available(self, project: Project) -> list[T]:
        """Everything offered by the plugins that are switched on in `project`."""
        return [
            item
            for plugin, offer in declared("offers")
            if offer.registry == self and project.uses(plugin.name)
            for item in offer.find(project)
        ]


@dataclass(frozen=True)
class Offer(Generic[T]):
    registry: Registry[T]
    find: Callable[[Project], Iterable[T]]


@dataclass(frozen=True)
class SiteRegistry(Generic[T]):
    """For what a plugin offers to the whole install, not to a project."""

    name: str

    def offer(self, item: T) -> "SiteOffer[T]":
        """Name the result in `Plugin.offers`."""
        return SiteOffer(self, item)

    def available(self) -> list[tuple[Plugin, T]]:
        """Everything offered by the plugins that the admin has not switched off."""
        on = enabled()
        return [
            (plugin, offer.item) for plugin, offer in declared("offers") if offer.registry == self and plugin.name in on
        ]


@dataclass(frozen=True)
class SiteOffer(Generic[T]):
    registry: SiteRegistry[T]
    item: T
