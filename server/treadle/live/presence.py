"""Who has a socket subscribed to a topic."""

from collections.abc import Iterator
from contextlib import contextmanager
from datetime import timedelta
from uuid import UUID

from django.utils import timezone

from treadle.accounts.models import User
from treadle.live.events import publish
from treadle.live.models import Presence

LAPSE = timedelta(seconds=150)


def arrive(topic: str, socket: UUID, user: User) -> None:
    with _announcing_change(topic):
        Presence.objects.create(topic=topic, socket=socket, user=user, seen_at=timezone.now())


def leave(topic: str, socket: UUID) -> None:
    with _announcing_change(topic):
        Presence.objects.filter(topic=topic, socket=socket).delete()


def renew(socket: UUID) -> None:
    Presence.objects.filter(socket=socket).update(seen_at=timezone.now())


def forget_lapsed() -> None:
    lapsed = Presence.objects.filter(seen_at__lt=timezone.now() - LAPSE)
    for topic, socket in lapsed.values_list("topic", "socket"):
        leave(topic, socket)


def present(topic: str) -> list[str]:
    return sorted(Presence.objects.filter(topic=topic).values_list("user__username", flat=True).distinct())


@contextmanager
def _announcing_change(topic: str) -> Iterator[None]:
    """Publish who is present, if that changed. A person's second tab changes nothing."""
    before = present(topic)
    yield
    if (after := present(topic)) != before:
        publish(topic, "presence", after)
