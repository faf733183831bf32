"""Typed registries of what plugins offer each other within a project."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import Generic, TypeVar

from treadle.plugins.discovery import declared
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
