from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from treadle.operations.management.base import Operation


class Command(Operation):
    help = "Write the whole install to one file. Treadle can keep running."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path, help="a new .zip file")

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        from treadle.operations.backups import back_up

        for app in back_up(file):
            self.stderr.write(f"The data of {app} was left out, since it is not installed. Install it to include it.")
        self.say(f"Wrote {file}. It holds the secret key and everyone's work, so keep it private.")
