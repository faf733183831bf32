"""The real server and job worker on threads of the test process, sharing its database, and a real socket to it."""

import json
import threading
import time
from contextlib import ExitStack

import pytest
from django.conf import settings
from websockets.sync.client import connect

from treadle.jobs.worker import working
from treadle.operations.server import WebServer, listen

PATIENCE = 120


def eventually(probe, seconds=PATIENCE):
    """The first true value of `probe()`."""
    deadline = time.monotonic() + seconds
    while not (value := probe()):
        assert time.monotonic() < deadline, "It never happened."
        time.sleep(0.02)
    return value


@pytest.fixture
def site(install):
    """The server's address."""
    server = WebServer()
    with listen("127.0.0.1", 0) as listener, working(drain_seconds=0):
        thread = threading.Thread(target=server.run, args=[[listener]], daemon=True)
        thread.start()
        eventually(lambda: server.started)
        yield f"http://127.0.0.1:{listener.getsockname()[1]}"
        server.should_exit = True
        thread.join()


class Listener:
    def __init__(self, socket):
        self.socket = socket
        self.heard = []

    def next(self, *kinds):
        """The next message of one of these kinds. All that was received is in `heard`."""
        while True:
            self.heard.append(message := json.loads(self.socket.recv(PATIENCE)))
            if message["kind"] in kinds:
                return message

    def subscribe(self, topic):
        """Whether it was allowed."""
        self.socket.send(json.dumps({"action": "subscribe", "topic": topic}))
        return self.next("subscribed", "denied")["kind"] == "subscribed"


@pytest.fixture
def socket_of(site):
    """Opens a socket as a person."""
    with ExitStack() as stack:

        def open_socket(person, **headers):
            if cookie := person.client.cookies.get(settings.SESSION_COOKIE_NAME):
                headers["Cookie"] = f"{cookie.key}={cookie.value}"
            socket = connect(f"ws{site.removeprefix('http')}/live/", additional_headers=headers, max_queue=None)
            return Listener(stack.enter_context(socket))

        yield open_socket
