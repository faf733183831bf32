"""A page's socket. It takes subscriptions and pushes events; every write goes over HTTP."""

import asyncio
import itertools
import json
import random
import re
import uuid
from collections.abc import Callable
from contextlib import suppress
from importlib import import_module
from typing import Any, TypeVar

from channels.db import database_sync_to_async
from channels.generic.websocket import AsyncWebsocketConsumer
from django.conf import settings
from django.contrib.auth import get_user
from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest
from django.http.request import split_domain_port, validate_host

from treadle.accounts.authentication import token_owner
from treadle.accounts.models import User, Visitor
from treadle.live import presence
from treadle.live.hub import EVERYONE, hub
from treadle.live.numbers import latest_number
from treadle.live.topics import Topic, can_subscribe

T = TypeVar("T")

PATH = "/live/"
MOST_TOPICS = 100
MOST_WAITING = 2000
BEAT_SECONDS = 20
BEATS_TO_A_RECHECK = 6
SIGNED_OUT, TOO_SLOW, BAD_MESSAGE = 4401, 4408, 4400
TOPIC = re.compile(r"[\w.:-]{1,100}", re.ASCII)


async def _query(function: Callable[..., T], *args: Any) -> T:
    """On the shared thread, one slow query would stall every socket."""
    result: T = await database_sync_to_async(function, thread_sensitive=False)(*args)
    return result


class Socket(AsyncWebsocketConsumer):  # type: ignore[misc]
    """Events, subscriptions and access checks pass through one queue, so no event overtakes a loss of access."""

    channel_layer_alias = None  # The hub reads the layer for all sockets.

    async def dispatch(self, message: dict[str, Any]) -> None:
        # Channels' own dispatch first visits the shared database thread, for every message.
        await getattr(self, message["type"].replace(".", "_"))(message)

    async def connect(self) -> None:
        self._headers = {name.decode("latin-1"): value.decode("latin-1") for name, value in self.scope["headers"]}
        self._id = uuid.uuid4()
        self._topics: dict[str, Topic] = {}
        self._inbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()
        self._tasks: list[asyncio.Task[None]] = []
        if self.scope["path"] != PATH or not self._same_origin():
            await self.close()
            return
        self._user = await _query(self._identify)
        hub.listen(EVERYONE, self._deliver)
        await self.accept()
        self._tasks = [asyncio.create_task(self._work()), asyncio.create_task(self._beat())]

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
        if waiting <= MOST_WAITING:
            self._inbox.put_nowait(message if waiting < MOST_WAITING else {"type": "overflow"})

    async def _work(self) -> None:
        try:
            while await self._handle(await self._inbox.get()):
                pass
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
                await self._say("", "beat", data=message["numbers"])
            case "overflow":
                await self.close(TOO_SLOW, "Too far behind. Connect again and fetch a snapshot.")
                return False
        return True

    async def _subscribe(self, name: str) -> None:
        # Listen first: a loss of access or an event during the check then waits its turn in the queue.
        hub.listen(name, self._deliver)
        number = await latest_number(name)
        topic = await _query(can_subscribe, self._user, name) if len(self._topics) < MOST_TOPICS else None
        if topic is None:
            await self._deny(name)
            return
        new, self._topics[name] = name not in self._topics, topic
        await self._say(name, "subscribed", number=number)
        if new and topic.presence and isinstance(self._user, User):
            await _query(presence.arrive, name, self._id, self._user)

    async def _unsubscribe(self, name: str) -> None:
        hub.ignore(name, self._deliver)
        topic = self._topics.pop(name, None)
        if topic and topic.presence:
            await _query(presence.leave, name, self._id)

    async def _deny(self, name: str) -> None:
        await self._unsubscribe(name)
        await self._say(name, "denied")

    async def _recheck(self) -> bool:
        user, lost = await _query(self._review, dict(self._topics))
        if user.pk != self._user.pk:
            await self.close(SIGNED_OUT, "Signed out.")
            return False
        self._user = user
        for name in lost:
            await self._deny(name)
        return True

    def _review(self, topics: dict[str, Topic]) -> tuple[Visitor, list[str]]:
        user = self._identify()
        if any(topic.presence for topic in topics.values()):
            presence.renew(self._id)
        return user, [name for name in topics if not can_subscribe(user, name)]

    async def _beat(self) -> None:
        """Catches what no event would: a lapsed session, or a lost event that was the last of its topic."""
        for beat in itertools.count(random.randrange(BEATS_TO_A_RECHECK)):
            await asyncio.sleep(BEAT_SECONDS * random.uniform(0.5, 1))  # Sockets that came together drift apart.
            if beat % BEATS_TO_A_RECHECK == 0:
                self._deliver({"type": "recheck", "user": None})
            with suppress(Exception):  # While Redis is away there is no beat, and the page soon reconnects.
                numbers = {name: await latest_number(name) for name in list(self._topics)}
                await asyncio.sleep(1)  # Events up to those numbers arrive meanwhile.
                self._deliver({"type": "beat", "numbers": numbers})

    async def _say(self, topic: str, kind: str, **more: Any) -> None:
        await self.send(json.dumps({"topic": topic, "kind": kind, **more}))

    def _identify(self) -> Visitor:
        """Reads the session afresh each time, so that a sign-out is noticed."""
        scheme, _, secret = self._headers.get("authorization", "").partition(" ")
        if scheme.lower() == "bearer":
            return token_owner(secret) or AnonymousUser()
        request = HttpRequest()
        key = self.scope["cookies"].get(settings.SESSION_COOKIE_NAME)
        request.session = import_module(settings.SESSION_ENGINE).SessionStore(key)
        return get_user(request)

    def _same_origin(self) -> bool:
        """Browsers always send an origin, and it must be this very site, scheme and port included."""
        host = self._headers.get("host", "")
        own = f"{'https' if self.scope.get('scheme') == 'wss' else 'http'}://{host}"
        return (
            validate_host(split_domain_port(host)[0], settings.ALLOWED_HOSTS)
            and self._headers.get("origin", own) == own
        )
