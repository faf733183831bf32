"""One channel-layer reader per process, fanning events out to that process's sockets."""

import asyncio
import logging
import time
from collections import defaultdict
from collections.abc import Callable
from contextlib import suppress
from typing import Any

from channels.layers import get_channel_layer

from treadle.live.numbers import next_number

logger = logging.getLogger(__name__)

GROUP = "treadle"
EVERYONE = "*"
RENEW_SECONDS = 60
RETRY_SECONDS = 0.5

Listener = Callable[[dict[str, Any]], None]


class Hub:
    def __init__(self) -> None:
        self._listeners: defaultdict[str, set[Listener]] = defaultdict(set)
        self._loop: asyncio.AbstractEventLoop | None = None
        self._outbox: asyncio.Queue[dict[str, Any]] = asyncio.Queue()

    async def run(self, listen: bool = True) -> None:
        """Send and receive events until cancelled. A process with no sockets passes `listen=False`."""
        self._outbox = asyncio.Queue()
        self._loop = asyncio.get_running_loop()
        layer = get_channel_layer()
        try:
            await asyncio.gather(self._send(layer), *([self._listen(layer)] if listen else []))
        finally:
            self._loop = None

    def send(self, message: dict[str, Any]) -> None:
        """Send a message from any thread.

        It is handed to the event loop, because the in-memory layer wakes its reader only when called there.
        """
        if loop := self._loop:
            with suppress(RuntimeError):  # The loop has just closed.
                loop.call_soon_threadsafe(self._outbox.put_nowait, message)

    def flush(self, seconds: float = 2) -> None:
        deadline = time.monotonic() + seconds
        while time.monotonic() < deadline:
            time.sleep(0.05)
            if self._outbox.empty():
                break

    def listen(self, topic: str, listener: Listener) -> None:
        self._listeners[topic].add(listener)

    def ignore(self, topic: str, listener: Listener) -> None:
        self._listeners[topic].discard(listener)
        if not self._listeners[topic]:
            del self._listeners[topic]

    async def _send(self, layer: Any) -> None:
        async def send(message: dict[str, Any]) -> None:
            if message["type"] == "event":
                number = await next_number(message["topic"])
                message = message | {"text": f'{{"number": {number}, {message["text"][1:]}'}
            await layer.group_send(GROUP, message)

        while True:
            await _retrying(send, await self._outbox.get())

    async def _listen(self, layer: Any) -> None:
        channel = await _retrying(layer.new_channel)

        async def renew() -> None:
            while True:
                await _retrying(layer.group_add, GROUP, channel)
                await asyncio.sleep(RENEW_SECONDS)

        async def receive() -> None:
            while True:
                message = await layer.receive(channel)
                for listener in self._listeners.get(message["topic"], ()):
                    listener(message)

        await asyncio.gather(renew(), receive())


async def _retrying(step: Callable[..., Any], *args: Any) -> Any:
    """Repeat `step` until it succeeds, so that events wait while Redis is down."""
    while True:
        try:
            return await step(*args)
        except Exception as error:
            logger.warning("Events cannot be sent or received just now: %r", error)
            await asyncio.sleep(RETRY_SECONDS)


hub = Hub()
