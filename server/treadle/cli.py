"""The `treadle` command: Django's management commands under Treadle's settings."""

import os
import sys

from treadle.errors import Refused
from treadle.plugins.discovery import blaming


def main() -> None:
    os.environ["DJANGO_SETTINGS_MODULE"] = "treadle.settings"
    import django
    from django.core.exceptions import ImproperlyConfigured
    from django.core.management import execute_from_command_line

    try:
        with blaming():
            django.setup()
        if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
            print(_overview())
        else:
            execute_from_command_line(["treadle", *sys.argv[1:]])
    except (Refused, ImproperlyConfigured) as error:
        sys.exit(f"treadle: {error}")


def _overview() -> str:
    """Treadle's own commands. Their modules keep heavy imports inside `handle`, so that this stays quick."""
    from django.core.management import get_commands, load_command_class

    own = sorted(
        (name, app) for name, app in get_commands().items() if not app.startswith(("django", "allauth", "ninja"))
    )
    lines = [f"  {name:<12}{load_command_class(app, name).help}" for name, app in own]
    return "\n".join(
        [
            "usage: treadle COMMAND [options]\n",
            *lines,
            "\n`treadle COMMAND --help` gives its options. `treadle help --commands` lists Django's commands too.",
        ]
    )
