"""Topics, and who may subscribe to them. A topic's full name is "kind:key"."""

import pkgutil
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from functools import cache
from typing import Any

from django.core.exceptions import ValidationError
from django.http import Http404

from treadle.accounts.models import Visitor
from treadle.errors import Refused
from treadle.live.events import publish
from treadle.plugins.discovery import declared

HOST_TOPICS = [
    "treadle.live.project_events:project_topic",
    "treadle.jobs.events:job_topic",
    "treadle.catalogue.downloads:models_topic",
    "treadle.analytics.worker_reports:admin_topic",
]


@dataclass(frozen=True)
class Topic:
    kind: str
    authorise: Callable[[Visitor, str], object]
    """Given a visitor and the key, returns something true, or raises as an access helper does."""
    presence: bool = False
    """Whether listeners are told who else is listening."""
    events: Mapping[str, Any] = field(default_factory=dict, compare=False)
    """The type of each event's data, by kind, for the API's description. It is None for an event with no data."""

    def name(self, key: object) -> str:
        return f"{self.kind}:{key}"

    def publish(self, key: object, kind: str, data: Any = None) -> None:
        publish(self.name(key), kind, data)


@cache
def topics() -> dict[str, Topic]:
    every = [*map(pkgutil.resolve_name, HOST_TOPICS), *(topic for _, topic in declared("topics"))]
    return {topic.kind: topic for topic in every}


def can_subscribe(user: Visitor, name: str) -> Topic | None:
    kind, _, key = name.partition(":")
    topic = topics().get(kind)
    try:
        return topic if topic and topic.authorise(user, key) else None
    except (Http404, Refused, ValidationError, ValueError):
        return None
