"""The embedded mode: pages, sockets and jobs in one process, on SQLite, with no outside service."""

from datetime import timedelta

from django.conf import settings
from filelock import FileLock, Timeout

from treadle.catalogue.downloads import start_download
from treadle.catalogue.lookup import find_model
from treadle.errors import Refused
from treadle.jobs.heartbeats import recover
from treadle.jobs.worker import working
from treadle.live.models import Presence
from treadle.operations.lan import answer_to, check_lan
from treadle.operations.server import WebServer, announce, listen, until_stopped
from treadle.operations.startup import Say, prepare


def serve(host: str, port: int, lan: bool, say: Say) -> None:
    if settings.REDIS_URL:
        raise Refused("REDIS_URL is set, so this is a cluster. Run `treadle web` and `treadle worker`.")
    addresses = check_lan() if lan else []
    with listen(host, port, lan) as listener, sole_use_of_data():
        if lan:
            answer_to(addresses, listener.getsockname()[1])
        prepare(say)
        # This is the only server, so whatever was under way belongs to one that has died.
        recover(silence=timedelta(0))
        Presence.objects.all().delete()
        start_download(find_model(), user=None)
        server = WebServer()
        announce(listener, say)
        with until_stopped(), working():
            server.run([listener])


def sole_use_of_data() -> FileLock:
    lock = FileLock(settings.DATA_DIR / "server.lock")
    try:
        lock.acquire(timeout=0)
    except Timeout:
        raise Refused(f"Another Treadle is using {settings.DATA_DIR}. Stop it, or set TREADLE_DATA_DIR.") from None
    return lock
