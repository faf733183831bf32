"""The `treadle` command: Django's management commands under Treadle's settings."""

import ast
import os
import sys
from importlib.resources import files
from pathlib import Path

from treadle import config
from treadle.errors import Refused
from treadle.plugins.discovery import blaming, installed

MAKE_NO_KEY = ("backup", "doctor", "resetlink")
"""Commands that need an existing install.

If they find no secret key they use a temporary one, so that they never write a wrong secret.key.
"""


def main() -> None:
    if os.name == "nt":
        sys.exit("treadle: The server does not run on Windows itself. Run it in WSL 2 or Docker.")
    os.environ["DJANGO_SETTINGS_MODULE"] = "treadle.settings"
    from django.core.exceptions import ImproperlyConfigured

    try:
        if sys.argv[1:] in ([], ["-h"], ["--help"], ["help"]):
            with blaming():
                print(_overview())
        else:
            _run(sys.argv[1:])
    except (Refused, ImproperlyConfigured) as error:
        sys.exit(f"treadle: {error}")


def _run(arguments: list[str]) -> None:
    import django
    from django.core.management import execute_from_command_line
    from django.db import OperationalError

    if arguments[0] in MAKE_NO_KEY and not config.given_key() and not config.key_file().exists():
        os.environ["TREADLE_SECRET_KEY"] = config.new_key()
    with blaming():
        django.setup()
    try:
        execute_from_command_line(["treadle", *arguments])
    except OperationalError as error:
        raise Refused(f"The database cannot be used: {str(error).splitlines()[0]}. Run `treadle doctor`.") from error


def _overview() -> str:
    """Lists Treadle's own commands. Parsing their files is quicker than importing them, and makes no data folder."""
    apps = [*Path(__file__).parent.iterdir(), *(Path(str(files(plugin.app))) for plugin in installed().values())]
    commands = {path.stem: _help(path) for app in apps for path in app.glob("management/commands/[!_]*.py")}
    return "\n".join(
        [
            "usage: treadle COMMAND [options]\n",
            *(f"  {name:<12}{text}" for name, text in sorted(commands.items())),
            "\n`treadle COMMAND --help` gives its options. `treadle help --commands` lists Django's commands too.",
        ]
    )


def _help(command: Path) -> str:
    for node in ast.walk(ast.parse(command.read_bytes())):
        match node:
            case ast.Assign([ast.Name("help")], ast.Constant(str(text))):
                return text
    return ""
