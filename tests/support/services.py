"""Throwaway PostgreSQL, Redis and nginx servers on loopback."""

import os
import shutil
import signal
import socket
import subprocess
import tempfile
import time
from collections.abc import Callable
from contextlib import suppress
from pathlib import Path
from typing import Any, Self

import psutil
import psycopg

from tests.support.programs import free_port

NGINX_CONF = Path(__file__).parents[2] / "deploy/nginx.conf"
PLACES = os.pathsep.join([os.environ["PATH"], "/usr/sbin", *map(str, Path("/usr/lib/postgresql").glob("*/bin"))])


def find(program: str) -> str:
    return shutil.which(program, path=PLACES) or ""


def missing() -> list[str]:
    return [program for program in ("initdb", "redis-server", "nginx", "openssl") if not find(program)]


class Service:
    """A process that can be stopped, killed and started again."""

    stop_signal = signal.SIGTERM

    def __init__(self, command: list[str], log: Path, ready: Callable[[], object], **options: Any) -> None:
        self.command, self.log, self.ready, self.options = command, log, ready, options

    def __enter__(self) -> Self:
        self.start()
        return self

    def __exit__(self, *details: object) -> None:
        self.stop()

    def start(self, wait: bool = True) -> None:
        self.read_from = self.log.stat().st_size if self.log.exists() else 0
        with self.log.open("a") as log:
            self.process = subprocess.Popen(self.command, stdout=log, stderr=log, **self.options)
        if wait:
            self.wait()

    def wait(self) -> None:
        deadline = time.monotonic() + 120
        while True:
            assert self.process.poll() is None and time.monotonic() < deadline, self.output
            with suppress(OSError, psycopg.OperationalError):
                if self.ready():
                    return
            time.sleep(0.05)

    def stop(self) -> None:
        self.process.send_signal(self.stop_signal)
        self.process.wait(60)

    def kill(self) -> None:
        """With its children, as when its machine dies."""
        for process in [main := psutil.Process(self.process.pid), *main.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                process.kill()
        self.process.wait()

    @property
    def output(self) -> str:
        """Since it last started."""
        return self.log.read_bytes()[self.read_from :].decode(errors="replace")


def accepts(port: int) -> bool:
    socket.create_connection(("127.0.0.1", port), 1).close()
    return True


class Postgres(Service):
    stop_signal = signal.SIGQUIT  # With no checkpoint, so the next start recovers as from a crash.

    def __init__(self, parent: Path | None = None) -> None:
        self.folder, port = Path(tempfile.mkdtemp(prefix="treadle-postgres-", dir=parent)), free_port()
        self.url = f"postgresql://treadle@127.0.0.1:{port}/postgres"
        options: dict[str, Any] = {"cwd": self.folder}
        if os.geteuid() == 0:  # It refuses to run as root.
            shutil.chown(self.folder, "nobody")
            options["user"] = "nobody"
        data = str(self.folder / "data")
        create = [find("initdb"), "-D", data, "-U", "treadle", "-A", "trust", "-E", "UTF8", "--locale=C", "--no-sync"]
        subprocess.run(create, check=True, capture_output=True, **options)
        program = str(Path(find("initdb")).resolve().with_name("postgres"))
        command = [program, "-D", data, "-h", "127.0.0.1", "-p", str(port), "-k", "", "-N", "300"]
        super().__init__(command, self.folder / "log", lambda: self.execute("SELECT 1"), **options)

    def __exit__(self, *details: object) -> None:
        self.stop()
        shutil.rmtree(self.folder)

    def execute(self, statement: Any) -> bool:
        with psycopg.connect(self.url, autocommit=True) as connection:
            connection.execute(statement)
        return True

    def new_database(self, name: str) -> str:
        self.execute(f"CREATE DATABASE {name}")
        return self.url.removesuffix("postgres") + name


class Redis(Service):
    def __init__(self, folder: Path) -> None:
        port = free_port()
        self.url = f"redis://127.0.0.1:{port}"
        command = [find("redis-server"), "--bind", "127.0.0.1", "--port", str(port), "--save", ""]
        super().__init__(command, folder / "redis.log", lambda: accepts(port), cwd=folder)


class Nginx(Service):
    """deploy/nginx.conf itself, with fixed addresses and another certificate."""

    def __init__(self, folder: Path, port: int, web_ports: list[int]) -> None:
        self.certificate = folder / "fullchain.pem"
        request = "req -x509 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -nodes -keyout privkey.pem -out fullchain.pem"
        names = "-subj /CN=localhost -addext subjectAltName=IP:127.0.0.1"
        subprocess.run([find("openssl"), *request.split(), *names.split()], cwd=folder, check=True, capture_output=True)
        site = (
            NGINX_CONF.read_text()
            .replace("listen 443", f"listen 127.0.0.1:{port}")
            .replace("resolver 127.0.0.11 valid=5s;", "")
            .replace("/etc/nginx/tls", str(folder))
        )
        for number, web_port in enumerate(web_ports, 1):
            site = site.replace(f"web-{number}:8000 resolve", f"127.0.0.1:{web_port}")
        scratch = "".join(f"{kind}_temp_path {kind};" for kind in ("client_body", "proxy", "fastcgi", "uwsgi", "scgi"))
        events = "events { worker_connections 4096; }"
        (folder / "nginx.conf").write_text(
            f"daemon off; master_process off; pid nginx.pid; {events} http {{ {scratch}\n{site} }}"
        )
        command = [find("nginx"), "-p", str(folder), "-c", "nginx.conf", "-e", "stderr"]
        super().__init__(command, folder / "nginx.log", lambda: accepts(port))
