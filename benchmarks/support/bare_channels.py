"""The peer for sockets: one Channels group on its in-memory layer, with no numbering and no access checks."""

import json
from typing import Any

from channels.generic.websocket import AsyncWebsocketConsumer
from channels.layers import get_channel_layer
from django.conf import settings

LAYER = {"BACKEND": "channels.layers.InMemoryChannelLayer", "CONFIG": {"capacity": 10_000}}
"""The same as in Treadle's embedded mode."""
settings.configure(CHANNEL_LAYERS={"default": LAYER})


class Member(AsyncWebsocketConsumer):  # type: ignore[misc]
    async def receive(self, text_data: str) -> None:
        await self.channel_layer.group_add("all", self.channel_name)
        await self.send(json.dumps({"kind": "subscribed"}))

    async def tick(self, event: dict[str, str]) -> None:
        await self.send(event["text"])


async def application(scope: dict[str, Any], receive: Any, send: Any) -> None:
    """A request's body is sent to the group as an event's data."""
    if scope["type"] == "websocket":
        await Member.as_asgi()(scope, receive, send)
        return
    text = json.dumps({"kind": "change", "data": json.loads((await receive())["body"])})
    await get_channel_layer().group_send("all", {"type": "tick", "text": text})
    await send({"type": "http.response.start", "status": 200})
    await send({"type": "http.response.body"})
