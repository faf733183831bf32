from typing import Any

from treadle.operations.management.base import Listening


class Command(Listening):
    help = "Serve pages, the API and sockets as part of a cluster."

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from treadle.operations.cluster.processes import web

        web(host, port, self.say)
