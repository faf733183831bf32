"""A live round on a real server: teams draw and choose while spectators watch the board."""

import asyncio
import json
import math
import random
import re
import time
from argparse import ArgumentParser, Namespace
from contextlib import AsyncExitStack
from dataclasses import dataclass, field
from statistics import median
from typing import Any

import httpx
from websockets.asyncio.client import ClientConnection, connect

from benchmarks.figures import Figure, p95
from benchmarks.support.install import Caller, fresh_install

DRAFTS, TOKENS, EVERY_SECONDS, READING_SECONDS = 4, 24, 30, 5
LIMITS = httpx.Limits(keepalive_expiry=2)  # Well short of the server's, so that no request meets a closing socket.


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--teams", type=int, default=30)
    parser.add_argument("--spectators", type=int, default=200)
    parser.add_argument("--turns", type=int, default=2, help="draws for each team")
    parser.add_argument("--every", type=float, default=EVERY_SECONDS, help="seconds between a team's draws")


@dataclass
class Tally:
    first_tokens: list[float] = field(default_factory=list)
    sent: dict[tuple[str, int], float] = field(default_factory=dict)
    """When each team sent each of its choices."""
    boards: list[list[tuple[float, str | bytes]]] = field(default_factory=list)
    """What each spectator received and when. It is read afterwards, to leave the processor to the server."""
    overspends: int = 0
    lost_moves: int = 0


async def listen(stack: AsyncExitStack, url: str, topic: str, headers: dict[str, str]) -> ClientConnection:
    address = f"ws{url.removeprefix('http')}/live/"
    socket = await stack.enter_async_context(connect(address, additional_headers=headers, max_queue=None))
    await socket.send(json.dumps({"action": "subscribe", "topic": topic}))
    assert json.loads(await socket.recv())["kind"] == "subscribed"
    return socket


async def watch(socket: ClientConnection, heard: list[tuple[float, str | bytes]]) -> None:
    async for message in socket:
        heard.append((time.perf_counter(), message))  # noqa: PERF401


async def play(
    name: str, entry: str, client: httpx.AsyncClient, socket: ClientConnection, options: Namespace, tally: Tally
) -> None:
    path, rng, due = f"competitions/entries/{entry}", random.Random(name), 0.0

    async def double_click(endpoint: str, **body: Any) -> None:
        answers = await asyncio.gather(*(client.post(f"{path}/{endpoint}", json=body) for _ in range(2)))
        made = sum(answer.is_success for answer in answers)
        tally.overspends += made > 1
        tally.lost_moves += made < 1

    async def drafts(move: int, start: float) -> Any:
        waiting = True
        while True:
            event = json.loads(await socket.recv())
            if (
                event["kind"] in ("desk", "growth")
                and event["data"]["move"] == move
                and (draw := event["data"]["draw"])
            ):
                if waiting and any(any(draft["parts"]) for draft in draw["drafts"]):
                    waiting = False
                    tally.first_tokens.append(time.perf_counter() - start)
                if not draw["drawing"]:
                    return draw["drafts"]

    began = time.perf_counter() + rng.uniform(0, options.every)
    for turn in range(options.turns):
        await asyncio.sleep(began + options.every * (turn + rng.uniform(-0.1, 0.1)) - time.perf_counter())
        drawing = double_click("draw", move=turn + 1, drafts=DRAFTS, length=TOKENS)
        offered, _ = await asyncio.gather(asyncio.wait_for(drafts(turn + 1, time.perf_counter()), 120), drawing)
        await asyncio.sleep(rng.uniform(0, READING_SECONDS))
        tally.sent[name, turn + 1] = time.perf_counter()
        await double_click("decide", move=turn + 1, action="accept", drafts=[0])
        due += math.log2(DRAFTS / [draft["parts"] for draft in offered].count(offered[0]["parts"]))
    # The budget is now spent, so one more choice must be refused.
    extra = await client.post(f"{path}/draw", json={"move": options.turns + 1, "drafts": 16})
    desk = (await client.get(path)).json()
    tally.overspends += extra.is_success or desk["spent"] > min(due, desk["rules"]["budget"]) + 1e-6
    tally.lost_moves += options.turns - len(desk["steps"])


async def hold_round(url: str, topic: str, teams: dict[str, tuple[str, str]], options: Namespace) -> Tally:
    tally = Tally(boards=[[] for _ in range(options.spectators)])
    async with AsyncExitStack() as stack:
        watching = [asyncio.create_task(watch(await listen(stack, url, topic, {}), heard)) for heard in tally.boards]
        playing = []
        for name, (entry, token) in teams.items():
            headers = {"Authorization": token}
            client = httpx.AsyncClient(base_url=f"{url}/api/v1/", headers=headers, timeout=120, limits=LIMITS)
            socket = await listen(stack, url, f"entry:{entry}", headers)
            playing.append(play(name, entry, await stack.enter_async_context(client), socket, options, tally))
        await asyncio.gather(*playing)
        await asyncio.sleep(1)
        for task in watching:
            task.cancel()
    return tally


def board_delays(tally: Tally) -> list[float]:
    """From sending each choice to each spectator's first board that shows it."""
    parsed: dict[str | bytes, list[tuple[str, int]]] = {}
    delays = []
    for heard in tally.boards:
        unseen = dict(tally.sent)
        for at, message in heard:
            if message not in parsed:
                event = json.loads(message)
                rows = event["data"]["rows"] if event["kind"] == "board" else []
                parsed[message] = [(row["team"], move + 1) for row in rows for move in range(row["moves"])]
            delays += [at - unseen.pop(move) for move in parsed[message] if move in unseen]
        tally.lost_moves += len(unseen)
    return delays


def warm_up(admin: Caller, competition: str) -> None:
    """Have the model loaded, as it is on a server that has been practised on."""
    [entry] = re.findall(r"entries/(.+)/", admin.call("POST", f"competitions/{competition}/practice")["url"])
    admin.call("POST", f"competitions/entries/{entry}/quote", text=" hello")


def measure(options: Namespace) -> list[Figure]:
    with fresh_install() as admin:
        project = admin.call("POST", "projects", name="Benchmark")["id"]
        terms = {"public": True, "budget": 2 * options.turns, "length": 1000, "hard_cap": 1000}
        made = admin.call("POST", f"competitions/projects/{project}/competitions", **terms)
        round_ = f"competitions/rounds/{made['rounds'][0]['id']}"
        link = admin.call("POST", f"competitions/{made['id']}/links")["url"]
        names = [f"team{index}" for index in range(options.teams)]
        players = {name: Caller(admin.server, admin.server.join(link, name)) for name in names}
        warm_up(admin, made["id"])
        admin.call("POST", f"{round_}/advance", phase="registration")
        views = {name: player.call("GET", f"{round_}/overview") for name, player in players.items()}
        teams = {name: (views[name]["entry"], players[name].client.headers["Authorization"]) for name in names}
        tally = asyncio.run(hold_round(admin.server.url, views[names[0]]["board_topic"], teams, options))
    delays = board_delays(tally)
    return [
        Figure("overspends", tally.overspends, f"in {2 * len(tally.sent)} moves, each sent twice at once", at_most=0),
        Figure("lost_moves", tally.lost_moves, "missing from an entry, or from a spectator's board", at_most=0),
        Figure("first_token_ms", 1000 * median(tally.first_tokens), "from declaring a draw to text on the socket"),
        Figure("first_token_p95_ms", 1000 * p95(tally.first_tokens), f"of {len(tally.sent)} draws", at_most=1000),
        Figure("board_ms", 1000 * median(delays), "from sending a choice to a spectator's board showing it"),
        Figure("board_p95_ms", 1000 * p95(delays), f"of {len(delays):,} deliveries", at_most=250),
    ]
