from argparse import ArgumentParser
from importlib.metadata import version
from pathlib import Path
from string import Template
from typing import Any

from django.core.management.base import BaseCommand

from treadle import plugins
from treadle.errors import Refused
from treadle.live.topics import topics
from treadle.plugins.declaration import SDK_VERSION
from treadle.plugins.discovery import installed, is_free

STARTER = Path(plugins.__file__).parent / "starter"


class Command(BaseCommand):
    help = "Write a working plugin package to start from."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name", help="a lower-case word, which may have digits and _")
        parser.add_argument("--folder", type=Path, help="default ./treadle-NAME")

    def handle(self, *args: Any, name: str, folder: Path | None, **options: Any) -> None:
        if not is_free(name, {*installed(), *topics()}) or name.endswith("_"):
            raise Refused(f"A plugin cannot be called {name!r}: the name is taken or not a lower-case word.")
        folder = folder or Path(f"treadle-{name.replace('_', '-')}")
        words = {"name": name, "title": name.replace("_", " ").capitalize(), "sdk": SDK_VERSION}
        try:
            if folder.exists() and any(folder.iterdir()):
                raise Refused(f"{folder} already holds something. Choose another --folder.")
            for source in STARTER.rglob("*.tmpl"):
                target = folder / str(source.relative_to(STARTER).with_suffix("")).replace("NAME", name)
                target.parent.mkdir(parents=True, exist_ok=True)
                text = Template(source.read_text("utf-8")).substitute(words, version=version("treadle"))
                target.write_text(text, "utf-8")
        except OSError as error:
            raise Refused(f"Cannot write {folder}: {error.strerror}.") from error
        self.stdout.write(
            f"Wrote {folder}. In that folder:\n\n    pip install -e .\n    treadle test\n    treadle serve"
        )
