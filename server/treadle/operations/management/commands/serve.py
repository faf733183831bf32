from typing import Any

from treadle.operations.management.base import Listening


class Command(Listening):
    help = "Run Treadle on this computer, with no outside service."

    def handle(self, *args: Any, host: str, port: int, **options: Any) -> None:
        from treadle.operations.embedded import serve

        serve(host, port, self.say)
