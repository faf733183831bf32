"""Where a call to a local model runs: in a child of this process or, in a cluster, on a worker. No Django here."""

from collections.abc import Generator
from typing import Any, Protocol

from treadle.subprocesses import compute
from treadle.subprocesses.child import Child, finish

child = Child("model", niceness=5)  # Pages and events go first, since they need little time.


class Router(Protocol):
    address: str
    """Where this process answers other processes' calls. Blank if it does not."""
    sources: list[str]
    """The only models that it runs. Empty means any."""

    def stream(self, function: str, *args: Any) -> Generator[Any, None, Any]: ...

    def call_all(self, function: str, *args: Any) -> list[Any]: ...


router: Router | None = None
"""Set when this process joins a cluster."""


def run_here(function: str, *args: Any) -> Generator[Any, None, Any]:
    """Run `embed`, or a function of the engine's service."""
    if function == "embed":
        return compute.ask("treadle.backends.engine.encoders:embed", *args).tolist()
    if function in ("status", "unload", "draw_ahead") and not child.running:
        return [] if function == "status" else None
    return (yield from child.stream(f"treadle.backends.engine.service:{function}", *args))


def stream(function: str, *args: Any) -> Generator[Any, None, Any]:
    """The first argument is the model's `Weights`."""
    return router.stream(function, *args) if router else run_here(function, *args)


def call(function: str, *args: Any) -> Any:
    return finish(stream(function, *args))


def call_all(function: str, *args: Any) -> list[Any]:
    """The result from each worker that can be reached."""
    return router.call_all(function, *args) if router else [finish(run_here(function, *args))]
