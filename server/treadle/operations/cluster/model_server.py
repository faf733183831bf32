"""A worker's HTTP server, which runs other processes' calls on its models."""

import logging
import socket
import threading
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from http.server import BaseHTTPRequestHandler
from socketserver import ThreadingTCPServer

from django.utils.crypto import constant_time_compare

from treadle.catalogue.model_process import run_here
from treadle.errors import Refused
from treadle.operations.cluster import model_api
from treadle.subprocesses.child import finish
from treadle.subprocesses.interrupts import Stopped, interrupted_by

logger = logging.getLogger(__name__)

DRAIN_SECONDS = 5
_running: set["_Handler"] = set()


class _Handler(BaseHTTPRequestHandler):
    timeout = 30
    disable_nagle_algorithm = True

    def do_POST(self) -> None:
        function = self.path.removeprefix("/")
        if not constant_time_compare(self.headers.get("Authorization", ""), model_api.authorization()):
            self.send_error(403)
        elif function not in model_api.FUNCTIONS:
            self.send_error(404)
        else:
            _running.add(self)
            try:
                with suppress(Stopped, OSError):
                    self._answer(function, self.rfile.read(int(self.headers["Content-Length"])))
            finally:
                _running.discard(self)

    def log_message(self, *details: object) -> None:
        pass

    def _answer(self, function: str, body: bytes) -> None:
        def send(part: str, value: object) -> None:
            self._write(model_api.encode(function, part, value))

        _, arguments = model_api.decode(function, body)
        self.send_response(200)
        self.send_header("Content-Type", "application/jsonl")
        self.end_headers()
        self._written_at = time.monotonic()
        try:
            with interrupted_by(self._keep_alive):
                send("done", finish(run_here(function, *arguments), lambda item: send("item", item)))
        except Refused as refusal:
            send("failed", (refusal.message, refusal.status))
        except Exception:
            logger.exception("The model call %s failed.", function)
            send("failed", ("The model failed on its worker. The admin can find the cause in that worker's log.", 500))

    def _keep_alive(self) -> None:
        if time.monotonic() - self._written_at > model_api.KEEPALIVE_SECONDS:
            self._write(b"\n")

    def _write(self, line: bytes) -> None:
        """A caller cancels by closing the connection, which makes a write fail."""
        try:
            self.wfile.write(line)
        except OSError:
            raise Stopped from None
        self._written_at = time.monotonic()


class _Server(ThreadingTCPServer):
    daemon_threads = allow_reuse_address = True
    request_queue_size = 1024

    def __init__(self, host: str, port: int) -> None:
        self.address_family = socket.AF_INET6 if ":" in host else socket.AF_INET
        super().__init__((host, port), _Handler)


@contextmanager
def serving_models(host: str, port: int) -> Iterator[str]:
    """Yields the server's address. On leaving, calls that are under way get a few seconds to finish."""
    try:
        server = _Server(host, port)
    except (OSError, OverflowError) as error:
        raise Refused(
            f"Cannot listen on {host}, port {port}: {error}. Choose others with --host and --port."
        ) from error
    threading.Thread(target=server.serve_forever, name="model-server", daemon=True).start()
    try:
        yield f"http://{f'[{host}]' if ':' in host else host}:{server.server_address[1]}"
    finally:
        with server:
            server.shutdown()
        deadline = time.monotonic() + DRAIN_SECONDS
        while _running and time.monotonic() < deadline:
            time.sleep(0.05)
