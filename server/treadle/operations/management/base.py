from argparse import ArgumentParser

from django.core.management.base import BaseCommand


class Operation(BaseCommand):
    requires_system_checks = []

    def say(self, line: str) -> None:
        self.stdout.write(line)
        self.stdout.flush()


class Listening(Operation):
    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--port", type=int, default=8000, help="default 8000; 0 takes any free one")
        parser.add_argument("--host", default="127.0.0.1", help="default 127.0.0.1; any other needs TREADLE_URL")
