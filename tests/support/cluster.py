"""Two web processes behind nginx with TLS, and two workers, each with a data folder of its own."""

import os
import re
import secrets
import ssl
from contextlib import ExitStack
from pathlib import Path

import httpx

from tests.support.programs import free_port
from tests.support.server import TREADLE, join
from tests.support.services import Nginx, Redis, Service


class Cluster(ExitStack):
    def __init__(
        self,
        folder: Path,
        database_url: str,
        worker_options: tuple[list[str], list[str]] = ([], []),
        env: dict[str, str] | None = None,
    ) -> None:
        super().__init__()
        self.folder, port, web_ports = folder, free_port(), [free_port(), free_port()]
        self.url = f"https://127.0.0.1:{port}"
        self.redis, self.nginx = Redis(folder), Nginx(folder, port, web_ports)
        self.trust = ssl.create_default_context(cafile=self.nginx.certificate)
        self.env = {
            **os.environ,
            "DATABASE_URL": database_url,
            "REDIS_URL": self.redis.url,
            "TREADLE_URL": self.url,
            "TREADLE_SECRET_KEY": secrets.token_hex(32),
            "TREADLE_DATA_DIR": str(folder / "commands"),
            "OMP_NUM_THREADS": "1",  # The workers share one computer's cores.
            **(env or {}),
        }
        self.webs = [self._treadle(f"web-{i}", "web", "--port", str(each)) for i, each in enumerate(web_ports, 1)]
        self.workers = [self._treadle(f"worker-{i}", "worker", *more) for i, more in enumerate(worker_options, 1)]

    def __enter__(self) -> "Cluster":
        with ExitStack() as started:
            started.enter_context(self.redis)
            started.enter_context(self.nginx)
            for process in self.webs + self.workers:  # All at once, so that they race to migrate.
                process.start(wait=False)
                started.push(process)
            for process in self.webs + self.workers:
                process.wait()
            self.enter_context(started.pop_all())
        return self

    def admin_link(self) -> str:
        return str(re.findall(r"http\S+/join/\S+", self.webs[0].log.read_text())[0])

    def join(self, link: str, name: str) -> httpx.Client:
        return join(self.url, link, name, self.trust)

    def _treadle(self, name: str, *arguments: str) -> Service:
        def ready() -> bool:
            return "Treadle is " in service.output

        env = self.env | {"TREADLE_DATA_DIR": str(self.folder / name)}
        service = Service([*TREADLE, *arguments], self.folder / f"{name}.log", ready, env=env)
        return service
