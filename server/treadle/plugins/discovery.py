"""Finding plugins by their entry points, bundled or not. A broken one stops start-up with an error that names it."""

import pkgutil
import re
import traceback
from collections.abc import Container, Iterable, Iterator
from contextlib import contextmanager
from functools import cache
from importlib import import_module
from importlib.metadata import EntryPoint, entry_points
from typing import Any, Literal

from treadle.errors import Refused
from treadle.plugins.declaration import SDK_VERSION, Plugin

GROUP = "treadle.plugins"
RESERVED = {"account", "accounts", "admin", "api", "demos", "healthz", "inference", "jobs", "join", "live", "me"}
RESERVED |= {"metrics", "models", "projects", "public", "shell", "static"}


class BadPlugin(Refused):
    def __init__(self, name: str, problem: str) -> None:
        super().__init__(f"The plugin {name!r} {problem}. Fix or uninstall it; its data is kept either way.", 500)


@cache
def installed() -> dict[str, Plugin]:
    return load(entry_points(group=GROUP))


def load(entries: Iterable[EntryPoint]) -> dict[str, Plugin]:
    found: dict[str, Plugin] = {}
    for entry in entries:
        plugin = resolve(entry.name, entry.value)
        if not isinstance(plugin, Plugin):
            raise BadPlugin(entry.name, f"points at {entry.value}, which is not a Plugin")
        if plugin.sdk != SDK_VERSION:
            raise BadPlugin(entry.name, f"was written for SDK {plugin.sdk}, and this is SDK {SDK_VERSION}")
        if not is_free(plugin.name, found):
            raise BadPlugin(entry.name, f"cannot be called {plugin.name!r}: the name is taken or not a lower-case word")
        found[plugin.name] = plugin
    for plugin in found.values():
        if missing := set(plugin.requires) - set(found):
            raise BadPlugin(plugin.name, f"needs {', '.join(sorted(missing))}, which is not installed")
    return dict(sorted(found.items(), key=lambda item: (item[1].order, item[0])))


def is_free(name: str, taken: Container[str]) -> bool:
    return name not in RESERVED and name not in taken and bool(re.fullmatch("[a-z][a-z0-9_]{0,39}", name))


@contextmanager
def blaming() -> Iterator[None]:
    """If an error comes from loading a plugin's app, name that plugin in it."""
    try:
        yield
    except Refused:
        raise
    except Exception as error:
        # A missing or uncompilable module has no frame in the traceback, so also look at what was being imported.
        frames = [frame for frame, _ in traceback.walk_tb(error.__traceback__)]
        imports = [frame.f_locals["name"] for frame in frames if frame.f_code is import_module.__code__]
        running = [frame.f_globals.get("__name__", "") for frame in frames]
        if plugin := next(filter(None, map(owning, [*running[::-1], *imports])), None):
            raise BadPlugin(plugin.name, f"failed to load ({type(error).__name__}: {error})") from error
        raise


def resolve(plugin: str, target: str) -> Any:
    try:
        return pkgutil.resolve_name(target)
    except Exception as error:
        raise BadPlugin(plugin, f"failed to load {target} ({type(error).__name__}: {error})") from error


@cache
def declared(point: Literal["jobs", "topics", "offers"]) -> list[tuple[Plugin, Any]]:
    return [
        (plugin, resolve(plugin.name, target)) for plugin in installed().values() for target in getattr(plugin, point)
    ]


def owning(module: str) -> Plugin | None:
    """The plugin whose app holds `module`."""
    return next((plugin for plugin in installed().values() if f"{module}.".startswith(f"{plugin.app}.")), None)
