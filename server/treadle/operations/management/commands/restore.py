from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from treadle import config
from treadle.operations.management.base import Operation


class Command(Operation):
    help = "Fill an empty install from a backup, on SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        from treadle.operations import secret_key
        from treadle.operations.embedded import sole_use_of_data
        from treadle.operations.restore import restore

        with sole_use_of_data():
            restore(file)
        self.say(f"Restored {file}.")
        if not secret_key.fits(settings.SECRET_KEY):
            self.stderr.write(f"The backup holds the wrong secret key. {secret_key.WRONG_KEY}")
        elif not secret_key.fits(config.secret_key()):
            self.stderr.write(
                f"Before starting, unset TREADLE_SECRET_KEY or set it to the text of {config.key_file()}."
            )
        elif not config.given_key():
            self.say(f"Its secret key is now in {config.key_file()}. Other machines need it as TREADLE_SECRET_KEY.")
