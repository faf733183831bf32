"""Many sockets on one topic, beside a bare Channels group. Each event is a request that renames a tree."""

import asyncio
import json
import re
import resource
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import dataclass, field
from pathlib import Path

import httpx
import psutil
import uvloop
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.figures import Figure, p95
from benchmarks.support.install import fresh_install
from tests.support.programs import free_port
from tests.support.services import Service, accepts

RATE, GRACE_SECONDS = 10, 5
TICK = re.compile(r'"tick (\d+)"')


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--sockets", type=int, default=1000)
    parser.add_argument("--seconds", type=int, default=60, help="600 makes it a soak")


@dataclass
class Outcome:
    delays: list[float] = field(default_factory=list)
    missed: int = 0
    memory: list[float] = field(default_factory=list)


async def fan_out(
    url: str, topic: str, headers: dict[str, str], sockets: int, seconds: int, rss: Callable[[], float]
) -> Outcome:
    outcome, events = Outcome(), seconds * RATE
    sent: dict[int, float] = {}
    address = str(httpx.URL(url).copy_with(scheme="ws", path="/live/"))

    async def subscribe() -> ClientConnection:
        socket = await connect(
            address, additional_headers=headers, max_queue=None, ping_interval=None, open_timeout=120
        )
        await socket.send(json.dumps({"action": "subscribe", "topic": topic}))
        assert json.loads(await socket.recv())["kind"] == "subscribed"
        return socket

    async def listen(socket: ClientConnection) -> None:
        async for message in socket:
            if tick := TICK.search(str(message)):
                outcome.delays.append(time.perf_counter() - sent[int(tick[1])])

    async def send(client: httpx.AsyncClient, index: int) -> None:
        sent[index] = time.perf_counter()
        (await client.patch(url, json={"title": f"tick {index}"})).raise_for_status()

    listeners = [await subscribe() for _ in range(sockets)]
    tasks = [asyncio.create_task(listen(socket)) for socket in listeners]
    async with httpx.AsyncClient(headers=headers, timeout=60, limits=httpx.Limits(keepalive_expiry=2)) as client:
        await asyncio.sleep(2)
        start = time.perf_counter()
        for index in range(events):
            await asyncio.sleep(start + index / RATE - time.perf_counter())
            tasks.append(asyncio.create_task(send(client, index)))
            if index % RATE == 0:
                outcome.memory.append(rss())
        deadline = time.perf_counter() + GRACE_SECONDS
        while len(outcome.delays) < sockets * events and time.perf_counter() < deadline:
            await asyncio.sleep(0.1)
        outcome.missed = sockets * events - len(outcome.delays)
        for task in tasks:
            task.cancel()
        for socket in listeners:
            socket.transport.abort()
        await asyncio.gather(*tasks, return_exceptions=True)
    return outcome


def measure(options: Namespace) -> list[Figure]:
    most = resource.getrlimit(resource.RLIMIT_NOFILE)[1]
    resource.setrlimit(resource.RLIMIT_NOFILE, (min(most, 65_536), most))
    with fresh_install() as admin:
        project = admin.call("POST", "projects", name="Benchmark")["id"]
        tree = admin.call("POST", f"curation/projects/{project}/trees")["id"]
        admin.wait_for_jobs()
        server, token = (
            psutil.Process(admin.server.process.pid),
            {"Authorization": admin.client.headers["Authorization"]},
        )
        url = f"{admin.server.url}/api/v1/curation/trees/{tree}"
        ours = uvloop.run(
            fan_out(
                url, f"tree:{tree}", token, options.sockets, options.seconds, lambda: server.memory_info().rss / 2**20
            )
        )
        admin.server.kill()  # A clean stop would first wait for a thousand sockets to close.
    port = free_port()
    command = [sys.executable, "-m", "uvicorn", "benchmarks.support.bare_channels:application", "--port", str(port)]
    command += ["--lifespan", "off", "--log-level", "error", "--ws-per-message-deflate", "false"]
    with tempfile.TemporaryDirectory() as folder:
        bare = Service(command, Path(folder) / "log", lambda: accepts(port))
        bare.start()
        try:
            peer = uvloop.run(fan_out(f"http://127.0.0.1:{port}/", "all", {}, options.sockets, options.seconds, float))
        finally:
            bare.kill()
    settled = ours.memory[len(ours.memory) // 4 :]
    return [
        Figure("missed_events", ours.missed, f"of {len(ours.delays) + ours.missed:,}, before any resync", at_most=0),
        Figure(
            "fanout_p95_ms", 1000 * p95(ours.delays), "from sending the request to a socket's receiving it", at_most=250
        ),
        Figure("memory_growth_mb", settled[-1] - settled[0], f"over the last three quarters, to {settled[-1]:.0f} MB"),
        Figure(
            "bare_missed_events",
            peer.missed,
            f"of {len(peer.delays) + peer.missed:,}, {GRACE_SECONDS} s after the last was sent",
        ),
        Figure("bare_fanout_p95_ms", 1000 * p95(peer.delays), "of those that arrived"),
    ]
