"""A page's socket. It takes subscriptions and pushes events; every write goes over HTTP."""

import asyncio
import itertools
import json
import random
import re
import uuid
from collections.abc import Callable
from contextlib import ExitStack, suppress
from typing import Any, TypeVar

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.http.request import split_domain_port, validate_host

from treadle.accounts.connections import headers_of, user_of
from treadle.accounts.models import User, Visitor
from treadle.errors import TooSoon
from treadle.live import presence
from treadle.live.hub import EVERYONE, hub
from treadle.live.limits import SocketLimits
from treadle.live.numbers import latest_number
from treadle.live.topics import Topic, can_subscribe

T = TypeVar("T")

PATH = "/live/"
MAX_TOPICS = 100
MAX_WAITING = 2000
BEAT_SECONDS = 20
BEATS_PER_RECHECK = 6
BAD_MESSAGE, SIGNED_OUT, TOO_SLOW, TOO_MANY = 4400, 4401, 4408, 4429
TOPIC = re.compile(r"[\w.:-]{1,100}", re.ASCII)


async def _query(function: Callable[..., T], *args: Any) -> T:
    """Run a function on a pool thread. On Channels' one shared thread, a slow query would stall every socket."""
    result: T = await database_sync_to_async(function, thread_sensitive=False)(*args)
    return result


class Socket(AsyncWebsocketConsumer):  # type: ignore[misc]
    """Events, subscriptions and access checks pass through one queue, so no event overtakes a loss of access."""

    channel_layer_alias = None  # The hub reads the layer for all sockets.

    async def __call__(self, scope: dict[str, Any], receive: Any, send: Any) -> None:
        with ExitStack() as self._on_exit:
            await super().__call__(scope, receive, send)

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels' own dispatch first visits the shared database thread, for every message.
        await getattr(self, message["type"].replace(".", "_"))(message)

    async def connect(self) -> None:
        self._id = uuid.uuid4()
        self._topics: dict[str, Topic] = {}
        self._inbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._tasks: list[asyncio.Task[None]] = []
        if self.scope["path"] != PATH or not self._same_origin():
            await self.close()
            return
        self._user = await _query(user_of, self.scope)
        self._limits = SocketLimits(self.scope, self._user)
        try:
            await _query(self._limits.count_connection)
            self._on_exit.enter_context(self._limits.counted_as_open())
        except TooSoon:
            await self.close()
            return
        hub.listen(EVERYONE, self._deliver)
        await self.accept()
        self._tasks = [asyncio.create_task(self._process_inbox()), asyncio.create_task(self._heartbeat())]

    async def receive(self, text_data: str | None = None, bytes_data: bytes | None = None) -> None:
        with suppress(ValueError, RecursionError):
            match json.loads(text_data or ""):
                case {"action": "subscribe" | "unsubscribe" as action, "topic": str(name)} if TOPIC.fullmatch(name):
                    self._deliver({"type": action, "topic": name})
                    return
        await self.close(BAD_MESSAGE, 'Send {"action": "subscribe", "topic": "kind:key"}.')

    async def disconnect(self, code: int) -> None:
        for task in self._tasks:
            task.cancel()
        hub.ignore(EVERYONE, self._deliver)
        for name in self._topics:
            hub.ignore(name, self._deliver)
        for name in list(self._topics):
            await self._unsubscribe(name)

    def _deliver(self, message: dict[str, Any]) -> None:
        waiting = self._inbox.qsize()
        if waiting <= MAX_WAITING:
            self._inbox.put_nowait(message if waiting < MAX_WAITING else {"type": "overflow"})

    async def _process_inbox(self) -> None:
        try:
            while await self._handle(await self._inbox.get()):
                pass
        except TooSoon:
            await self.close(TOO_MANY, "Too many subscriptions were denied. Wait a minute.")
        except Exception:
            with suppress(RuntimeError, OSError):  # The other side may have gone already.
                await self.close(1011)
            raise

    async def _handle(self, message: dict[str, Any]) -> bool:
        match message["type"]:
            case "event" if message["topic"] in self._topics:
                await self.send(message["text"])
            case "subscribe":
                await self._subscribe(message["topic"])
            case "unsubscribe":
                await self._unsubscribe(message["topic"])
            case "recheck" if message["user"] in (None, self._user.pk):
                return await self._recheck()
            case "beat":
                await self._send_message("", "beat", data=message["numbers"])
            case "overflow":
                await self.close(TOO_SLOW, "Too far behind. Connect again and fetch a snapshot.")
                return False
        return True

    async def _subscribe(self, name: str) -> None:
        hub.listen(name, self._deliver)  # Listen before checking access, so that no event is missed meanwhile.
        try:
            topic = await _query(self._allowed_topic, name)
        except BaseException:
            hub.ignore(name, self._deliver)
            raise
        if topic is None:
            await self._deny(name)
            return
        new, self._topics[name] = name not in self._topics, topic
        # `latest_number` creates the topic's counter, so it is called only once access is allowed.
        await self._send_message(name, "subscribed", number=await latest_number(name))
        if new and topic.presence and isinstance(self._user, User):
            await _query(presence.arrive, name, self._id, self._user)

    def _allowed_topic(self, name: str) -> Topic | None:
        topic = can_subscribe(self._user, name) if len(self._topics) < MAX_TOPICS else None
        if topic is None:
            self._limits.count_denial()
        return topic

    async def _unsubscribe(self, name: str) -> None:
        hub.ignore(name, self._deliver)
        topic = self._topics.pop(name, None)
        if topic and topic.presence:
            await _query(presence.leave, name, self._id)

    async def _deny(self, name: str) -> None:
        await self._unsubscribe(name)
        await self._send_message(name, "denied")

    async def _recheck(self) -> bool:
        user, lost = await _query(self._user_and_lost_topics, dict(self._topics))
        if user.pk != self._user.pk:
            await self.close(SIGNED_OUT, "Signed out.")
            return False
        self._user = user
        for name in lost:
            await self._deny(name)
        return True

    def _user_and_lost_topics(self, topics: dict[str, Topic]) -> tuple[Visitor, list[str]]:
        user = user_of(self.scope)
        if any(topic.presence for topic in topics.values()):
            presence.renew(self._id)
        return user, [name for name in topics if not can_subscribe(user, name)]

    async def _heartbeat(self) -> None:
        """Send each topic's latest number, so that the page notices a lost event, and look for an expired session."""
        for beat in itertools.count(random.randrange(BEATS_PER_RECHECK)):
            await asyncio.sleep(BEAT_SECONDS * random.uniform(0.5, 1))  # Spreads the load of many sockets.
            if beat % BEATS_PER_RECHECK == 0:
                self._deliver({"type": "recheck", "user": None})
            with suppress(Exception):  # While Redis is down there is no beat, and the page soon reconnects.
                numbers = {name: await latest_number(name) for name in list(self._topics)}
                await asyncio.sleep(1)  # Events up to those numbers arrive meanwhile.
                self._deliver({"type": "beat", "numbers": numbers})

    async def _send_message(self, topic: str, kind: str, **more: Any) -> None:
        await self.send(json.dumps({"topic": topic, "kind": kind, **more}))

    def _same_origin(self) -> bool:
        """Browsers always send an origin, and it must be this very site, scheme and port included."""
        headers = headers_of(self.scope)
        host = headers.get("host", "")
        own = f"{'https' if self.scope.get('scheme') == 'wss' else 'http'}://{host}"
        return validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS) and headers.get("origin", own) == own
