from argparse import ArgumentParser
from pathlib import Path
from typing import Any

from django.conf import settings

from treadle.operations.management.base import Operation


class Command(Operation):
    help = "Fill an empty install from a backup, on SQLite or PostgreSQL."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("file", type=Path)

    def handle(self, *args: Any, file: Path, **options: Any) -> None:
        from treadle.operations.backups import restore
        from treadle.operations.embedded import sole_use_of_data

        with sole_use_of_data():
            key = restore(file)
            path = settings.DATA_DIR / "secret.key"
            if path.exists() and path.read_text().strip() != key:
                path.replace(path.with_suffix(".key.replaced"))  # Another database may still need it.
            path.touch(0o600)
            path.write_text(key)
        self.say(f"Restored {file}. Its secret key is now in {path}; other machines need it as TREADLE_SECRET_KEY.")
