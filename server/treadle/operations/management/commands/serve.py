from argparse import ArgumentParser
from typing import Any

from treadle.operations.management.base import Listening


class Command(Listening):
    help = "Run Treadle on this computer, with no outside service."

    def add_arguments(self, parser: ArgumentParser) -> None:
        super().add_arguments(parser)
        parser.add_argument("--lan", action="store_true", help="let phones on this network connect, over plain HTTP")

    def handle(self, *args: Any, host: str, port: int, lan: bool, **options: Any) -> None:
        from treadle.operations.embedded import serve

        serve(host, port, lan, self.say)
