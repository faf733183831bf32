"""Where a call runs: in a child of this process or, in a cluster, on a worker that is able to."""

from collections.abc import Generator
from typing import TYPE_CHECKING, Any

from treadle.subprocesses.child import Child, Crashed, finish
from treadle.subprocesses.pool import Pool

if TYPE_CHECKING:
    from treadle.subprocesses.relay import Relay

COMPUTING, ANY_MODEL = "computing", "model"

models = Child("model", niceness=5)  # Pages and events go first; they take little.
_places: dict[str, Child | Pool] = {
    "models": models,
    "batch": Pool(size=4, niceness=15),  # One for each batch job that a worker runs at once.
    "long": Pool(size=2, niceness=10),
    "short": Pool(size=1, niceness=0),
}
relay: "Relay | None" = None
"""Set when a process joins a cluster."""


def ability_for(source: str) -> str:
    return f"{ANY_MODEL}:{source}"


def run_here(place: str, function: str, *args: Any) -> Generator[Any, None, Any]:
    return _places[place].stream(function, *args)


def stream(abilities: list[str], place: str, function: str, *args: Any) -> Generator[Any, None, Any]:
    """Run on a process with the first of `abilities` that any has."""
    if relay is None or (ability := relay.choose(abilities)) in relay.abilities:
        return run_here(place, function, *args)
    return relay.ask(ability, (place, function, *args))


def call(abilities: list[str], place: str, function: str, *args: Any) -> Any:
    """Calls change nothing, so one whose worker died is put to another."""
    try:
        return finish(stream(abilities, place, function, *args))
    except Crashed:
        if relay is None:
            raise
        return finish(stream(abilities, place, function, *args))
