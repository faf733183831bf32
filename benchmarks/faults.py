"""Faults under load, in both modes. It runs on loopback with a tiny model, so that recovery is Treadle's own time."""

import sqlite3
import subprocess
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from itertools import cycle
from pathlib import Path
from typing import Any

import psutil
import psycopg

from benchmarks.figures import Figure
from tests.support.cluster import Cluster
from tests.support.contest import Contest
from tests.support.server import Server
from tests.support.services import Postgres, Service
from tests.support.tiny_model import save_tiny_model

Fault = Callable[[], object]
Query = Callable[[str], list[Any]]

REDELIVER = """UPDATE jobs_job SET state = 'queued' WHERE id IN
    (SELECT id FROM jobs_job WHERE lane = 'interactive' AND state IN ('running', 'done')
    ORDER BY created_at DESC LIMIT 3) RETURNING id"""
OPEN_JOBS = "SELECT id FROM jobs_job WHERE lane = 'interactive' AND state IN ('queued', 'running')"


def add_options(parser: ArgumentParser) -> None:
    parser.add_argument("--modes", nargs="+", choices=["embedded", "cluster"], default=["embedded", "cluster"])
    parser.add_argument("--laps", type=int, default=3, help="times through each mode's list of faults")


def fill_disk(pid: int) -> None:
    """For two seconds no file of the process or its children can be written past its first byte."""

    def limit(size: str) -> None:
        with suppress(psutil.NoSuchProcess):
            for process in [main := psutil.Process(pid), *main.children(recursive=True)]:
                command = ["prlimit", f"--pid={process.pid}", f"--fsize={size}:unlimited"]
                subprocess.run(command, user=owner, capture_output=True, check=process is main)

    owner = psutil.Process(pid).uids().real  # PostgreSQL may run as another user.
    limit("1")
    time.sleep(2)
    with suppress(subprocess.CalledProcessError):  # It may have died of it.
        limit("unlimited")
        limit("unlimited")  # For children born during the first pass.


def kill_children(pid: int) -> None:
    for child in psutil.Process(pid).children():
        child.kill()


def revive(service: Service | Server, end: Callable[[], None]) -> None:
    end()
    service.start()


@contextmanager
def embedded(folder: Path, model: Path) -> Iterator[tuple[Contest, dict[str, Fault], Query]]:
    def query(statement: str) -> list[Any]:
        with closing(sqlite3.connect(folder / "data/treadle.sqlite3", timeout=30)) as database, database:
            return database.execute(statement).fetchall()

    with Server(folder) as server:
        faults: dict[str, Fault] = {
            "kill the server": lambda: revive(server, server.kill),
            "kill the model process": lambda: kill_children(server.process.pid),
            "full disk": lambda: fill_disk(server.process.pid),
        }
        yield Contest(server.join(server.admin_link(), "admin"), server.join, model, None), faults, query


@contextmanager
def clustered(folder: Path, model: Path) -> Iterator[tuple[Contest, dict[str, Fault], Query]]:
    def query(statement: Any) -> list[Any]:
        with psycopg.connect(postgres.url) as database:
            return database.execute(statement).fetchall()

    def fill_database_disk() -> None:
        fill_disk(postgres.process.pid)
        revive(postgres, postgres.stop)  # It shuts itself down when it cannot write its log.

    with Postgres() as postgres, Cluster(folder, postgres.url) as cluster:
        webs, workers = cycle(cluster.webs), cycle(cluster.workers)
        faults: dict[str, Fault] = {
            "kill a web process": lambda: revive(web := next(webs), web.kill),
            "kill a worker": lambda: revive(worker := next(workers), worker.kill),
            "restart Redis": lambda: revive(cluster.redis, cluster.redis.kill),
            "restart PostgreSQL": lambda: revive(postgres, postgres.stop),
            "full disk": fill_database_disk,
        }
        yield Contest(cluster.join(cluster.admin_link(), "admin"), cluster.join, model, cluster.trust), faults, query


def endure(
    contest: Contest, faults: dict[str, Fault], query: Query, folder: Path, laps: int
) -> tuple[list[float], Counter[str]]:
    recoveries = []
    with ExitStack() as stalled:

        def stall() -> None:
            listening = contest.listen(next(iter(contest.players)), max_queue=1, ping_interval=None)
            stalled.callback(stalled.enter_context(listening).socket.close)  # With no closing handshake to wait for.

        light: dict[str, Fault] = {
            "drop the sockets": contest.drop_sockets,
            "deliver jobs twice": lambda: query(REDELIVER),
            "stall a reader": stall,
        }
        contest.progress()
        for _ in range(laps):
            for name, fault in [*light.items(), *faults.items(), *list(light.items())[:2]]:
                start = time.monotonic()
                fault()
                contest.progress()
                recoveries.append(time.monotonic() - start)
                print(f"{name}: {recoveries[-1]:.1f} s", file=sys.stderr)
        counts = Counter(contest.finish(folder))
    deadline = time.monotonic() + 30
    while (stuck := len(query(OPEN_JOBS))) and time.monotonic() < deadline:
        time.sleep(0.5)
    counts["stuck_jobs"] = stuck
    return recoveries, counts


def measure(options: Namespace) -> list[Figure]:
    recoveries: list[float] = []
    counts: Counter[str] = Counter()
    for mode in options.modes:
        with tempfile.TemporaryDirectory() as name:
            folder = Path(name)
            save_tiny_model(folder / "model")
            with (embedded if mode == "embedded" else clustered)(folder, folder / "model") as (contest, faults, query):
                times, found = endure(contest, faults, query, folder, options.laps)
        recoveries += times
        counts.update(found)
    return [
        Figure("faults", len(recoveries), "after which the ledgers verified", at_least=50),
        Figure("lost_writes", counts["lost_writes"], "acknowledged, then missing", at_most=0),
        Figure("double_charges", counts["double_charges"], "moves or texts stored twice", at_most=0),
        Figure("second_looks", counts["second_looks"], "drafts shown with two different texts", at_most=0),
        Figure("stuck_jobs", counts["stuck_jobs"], "still open at the end", at_most=0),
        Figure(
            "recovery_s",
            max(recoveries),
            "the longest, from a fault until everyone has made a whole new move",
            at_most=30,
        ),
    ]
