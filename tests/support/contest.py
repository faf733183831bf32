"""A competition and a loom under steady use by clients that retry, for tests and benchmarks that break things."""

import json
import math
import os
import socket
import ssl
import subprocess
import threading
import time
import uuid
from collections import Counter, defaultdict
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from itertools import count
from pathlib import Path
from typing import Any

import httpx
from websockets.exceptions import WebSocketException
from websockets.sync.client import ClientConnection, connect

from tests.support.server import TREADLE

PATIENCE = 120
DRAFTS = 4


def insist(client: httpx.Client, method: str, path: str, **body: Any) -> Any:
    """Send a request until it is answered, always under the same idempotency key."""
    headers, deadline = {"Idempotency-Key": uuid.uuid4().hex}, time.monotonic() + PATIENCE
    while True:
        with suppress(httpx.TransportError):
            response = client.request(method, path, json=None if method == "GET" else body, headers=headers)
            if response.status_code < 500:
                assert response.is_success, f"{method} {path}: {response.text}"
                return response.json()
        assert time.monotonic() < deadline, f"{method} {path} was never answered."
        time.sleep(0.2)


class Contest:
    def __init__(
        self, admin: httpx.Client, join: Callable[[str, str], httpx.Client], model: Path, trust: ssl.SSLContext | None
    ) -> None:
        self.admin, self.model, self.trust = admin, model, trust
        insist(admin, "POST", "models", source=str(model), name="contest")
        project = insist(admin, "POST", "projects", name="Contest")["id"]
        terms = {"model": "contest", "budget": 10_000, "length": 400, "hard_cap": 400, "token_cap": 10**6}
        made = insist(admin, "POST", f"competitions/projects/{project}/competitions", **terms)
        self.round = f"competitions/rounds/{made['rounds'][0]['id']}"
        link = insist(admin, "POST", f"competitions/{made['id']}/links")["url"]
        players = [join(link, name) for name in ("warp", "weft")]
        insist(admin, "POST", f"{self.round}/advance", phase="registration")
        self.players = {insist(player, "GET", f"{self.round}/overview")["entry"]: player for player in players}
        tree = insist(admin, "POST", f"curation/projects/{project}/trees", prompt="Once", model="contest")["id"]
        self.tree = f"curation/trees/{tree}"

        self.prices: dict[str, list[float]] = {entry: [] for entry in self.players}
        """Of each move that the server acknowledged, worked out here."""
        self.typed: list[str] = []
        self.looks: defaultdict[tuple[str, int, int], set[str]] = defaultdict(set)
        self.sockets: list[ClientConnection] = []
        self._failures: list[BaseException] = []
        self._stopping = threading.Event()
        self._threads = [self._thread(self._write)]
        self._threads += [self._thread(work, entry) for entry in self.players for work in (self._play, self._watch)]

    def progress(self) -> float:
        """Wait until everyone has made a whole new move, and return how long that took."""
        lists: list[list[Any]] = [self.typed, *self.prices.values()]
        start = time.monotonic()
        goals = [len(each) + 2 for each in lists]
        while any(len(each) < goal for each, goal in zip(lists, goals, strict=True)):
            assert not self._failures, self._failures
            assert time.monotonic() - start < PATIENCE, "Play has stalled."
            time.sleep(0.05)
        return time.monotonic() - start

    @contextmanager
    def listen(self, entry: str, **options: Any) -> Iterator[ClientConnection]:
        player = self.players[entry]
        url = str(player.base_url.copy_with(scheme="wss" if self.trust else "ws", path="/live/"))
        headers = {"Authorization": player.headers["Authorization"]}
        with connect(url, ssl=self.trust, additional_headers=headers, **options) as listener:
            listener.send(json.dumps({"action": "subscribe", "topic": f"entry:{entry}"}))
            yield listener

    def drop_sockets(self) -> None:
        while self.sockets:
            with suppress(OSError):
                self.sockets.pop().socket.shutdown(socket.SHUT_RDWR)

    def finish(self, folder: Path) -> dict[str, int]:
        """Play to the end, verify the ledger, and count what went wrong."""
        self._stopping.set()
        for thread in self._threads:
            thread.join()
        assert not self._failures, self._failures
        faults = Counter(lost_writes=0, double_charges=0)
        for entry, player in self.players.items():
            desk, prices = insist(player, "GET", f"competitions/entries/{entry}"), self.prices[entry]
            faults["lost_writes"] += max(0, len(prices) - len(desk["steps"]))
            faults["double_charges"] += len(desk["steps"]) > len(prices) or desk["spent"] > sum(prices) + 1e-6
        stored = Counter(node["text"] for node in insist(self.admin, "GET", self.tree)["nodes"])
        faults["lost_writes"] += sum(not stored[text] for text in self.typed)
        faults["double_charges"] += sum(stored[text] > 1 for text in self.typed)
        faults["second_looks"] = sum(
            not max(seen, key=len).startswith(text) for seen in self.looks.values() for text in seen
        )

        insist(self.admin, "POST", f"{self.round}/advance", phase="writing")
        deadline = time.monotonic() + PATIENCE
        while (closed := insist(self.admin, "GET", f"{self.round}/overview"))["phase"] != "judging":
            assert time.monotonic() < deadline, "The round never closed."
            time.sleep(0.2)
        insist(self.admin, "POST", f"{self.round}/advance", phase="judging")
        (folder / "ledger.json").write_text(json.dumps(insist(self.admin, "GET", f"{self.round}/ledger")))
        command = [
            *TREADLE,
            "verify",
            str(folder / "ledger.json"),
            "--model",
            str(self.model),
            "--head",
            closed["head"],
        ]
        verified = subprocess.run(
            command, env=os.environ | {"TREADLE_DATA_DIR": str(folder / "verifier")}, capture_output=True, text=True
        )
        assert "The ledger holds" in verified.stdout, verified.stderr
        return dict(faults)

    def _thread(self, work: Callable[..., None], *args: str) -> threading.Thread:
        def run() -> None:
            try:
                work(*args)
            except BaseException as failure:
                self._failures.append(failure)

        thread = threading.Thread(target=run, daemon=True)
        thread.start()
        return thread

    def _see(self, entry: str, desk: dict[str, Any]) -> list[str]:
        texts = ["".join(draft["parts"]) for draft in desk["draw"]["drafts"]] if desk["draw"] else []
        for index, text in enumerate(texts):
            self.looks[entry, desk["move"], index].add(text)
        return texts

    def _play(self, entry: str) -> None:
        """Mostly passes, so that the entry lasts."""
        player, path = self.players[entry], f"competitions/entries/{entry}"
        for move in count(1):
            if self._stopping.wait(0.2):
                return
            desk = insist(player, "POST", f"{path}/draw", move=move, drafts=DRAFTS, length=24, may_pass=True)
            deadline = time.monotonic() + PATIENCE
            while desk["draw"]["drawing"]:
                assert time.monotonic() < deadline, "A draw never ended."
                time.sleep(0.1)
                self._see(entry, desk := insist(player, "GET", path))
            accepts = move in (2, 5, 20, 50, 100)
            choice: dict[str, Any] = {"action": "accept", "drafts": [0]} if accepts else {"action": "pass"}
            insist(player, "POST", f"{path}/decide", move=move, **choice)
            self.prices[entry].append(
                math.log2((DRAFTS + 1) / (len(desk["draw"]["drafts"][0]["copies"]) if accepts else 1))
            )

    def _watch(self, entry: str) -> None:
        while not self._stopping.wait(0.2):
            with suppress(OSError, WebSocketException), self.listen(entry) as listener:
                self.sockets.append(listener)
                while not self._stopping.is_set():
                    with suppress(TimeoutError):
                        if (event := json.loads(listener.recv(0.5)))["kind"] in ("desk", "growth"):
                            self._see(entry, event["data"])

    def _write(self) -> None:
        root = insist(self.admin, "GET", self.tree)["nodes"][0]["id"]
        insist(self.admin, "POST", f"{self.tree}/draws", node=root)
        while not self._stopping.wait(0.4):
            insist(self.admin, "POST", f"{self.tree}/typed", node=root, text=(text := f" line {len(self.typed)}"))
            self.typed.append(text)
