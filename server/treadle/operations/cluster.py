"""The cluster mode: any number of web and worker processes, which share only PostgreSQL and Redis."""

import asyncio
import signal
import threading
from contextlib import ExitStack

from django.conf import settings
from django.db import connection

from treadle.catalogue.downloads import start_download
from treadle.catalogue.lookup import find_model
from treadle.catalogue.models import CatalogueModel
from treadle.errors import Refused
from treadle.jobs.worker import working
from treadle.live.hub import hub
from treadle.operations.server import WebServer, announce, listen, until_stopped
from treadle.operations.startup import Say, prepare
from treadle.subprocesses import routes
from treadle.subprocesses.relay import Relay


def web(host: str, port: int, say: Say) -> None:
    with listen(host, port) as listener:
        _join(say, abilities=set())
        server = WebServer()
        announce(listener, say)
        with until_stopped():
            server.run([listener])


def worker(lanes: list[str], models: list[str], say: Say) -> None:
    relay = _join(say, abilities={routes.COMPUTING})
    for name in models:
        if not (model := CatalogueModel.objects.filter(name__iexact=name).first()):
            raise Refused(f"The catalogue has no model called {name!r}.")
        relay.abilities.add(routes.ability_for(model.weights.source))
    if not models:
        relay.abilities.add(routes.ANY_MODEL)
    start_download(find_model(), user=None)
    connection.close()
    threading.Thread(target=asyncio.run, args=[hub.run(listen=False)], name="events", daemon=True).start()
    with until_stopped(), ExitStack() as stack:
        stack.callback(hub.flush)
        stack.enter_context(relay.answering(routes.run_here))
        stack.enter_context(working(lanes))
        say(f"Treadle is working on {' and '.join(lanes)} jobs, with {', '.join(models) or 'any model'}.")
        while True:
            signal.pause()


def _join(say: Say, abilities: set[str]) -> Relay:
    if not settings.REDIS_URL or connection.vendor != "postgresql":
        raise Refused("A cluster needs DATABASE_URL (PostgreSQL) and REDIS_URL. On one computer, run `treadle serve`.")
    prepare(say)
    routes.relay = Relay(settings.REDIS_URL, settings.SECRET_KEY, abilities)
    return routes.relay
