"""Sending events. They leave after the transaction commits, and the hub numbers them."""

from typing import Any

from django.db import transaction
from ninja.responses import NinjaJSONEncoder
from pydantic_core import to_json

from treadle.accounts.models import User
from treadle.live.hub import EVERYONE, hub


def publish(topic: str, kind: str, data: Any = None) -> None:
    text = to_json(
        {"topic": topic, "kind": kind, "data": data}, by_alias=False, fallback=NinjaJSONEncoder().default
    ).decode()
    _send_after_commit({"type": "event", "topic": topic, "text": text})


def recheck_access(user: User | None = None) -> None:
    """Make the sockets of `user`, or of everyone, check their subscriptions again. Call it on removing access."""
    _send_after_commit({"type": "recheck", "topic": EVERYONE, "user": user.pk if user else None})


def _send_after_commit(message: dict[str, Any]) -> None:
    # on_commit would open a connection just to learn that there is no transaction.
    if transaction.get_connection().in_atomic_block:
        transaction.on_commit(lambda: hub.send(message))
    else:
        hub.send(message)
