"""CPU-heavy pure functions, run in child processes. Arguments and results are pickled, and Django is not there."""

from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

from treadle.subprocesses.child import finish
from treadle.subprocesses.parsers import Caps, parse_capped
from treadle.subprocesses.pool import Pool

Function = Callable[..., Any] | str
"""A module-level function, or "module:function" where importing it would bring torch into the server."""

_pools = {
    "batch": Pool(size=4, niceness=15),  # One for each batch job that a worker runs at once.
    "long": Pool(size=2, niceness=10),
    "short": Pool(size=1, niceness=0),
}
_pool = ContextVar("pool", default="long")


@contextmanager
def as_batch_work() -> Iterator[None]:
    """Send `run` and `stream` to the batch jobs' own pool, so that they never delay someone who is waiting."""
    token = _pool.set("batch")
    try:
        yield
    finally:
        _pool.reset(token)


def run(function: Function, *args: Any) -> Any:
    """Call `function` in a low-priority process. Cancelling the job that waits for it kills the process."""
    return finish(stream(function, *args))


def stream(function: Function, *args: Any) -> Generator[Any, None, Any]:
    """As `run`, for a generator function that yields its progress."""
    return _pools[_pool.get()].stream(_name(function), *args)


def ask(function: Function, *args: Any) -> Any:
    """Call a function that takes well under a second, in a process that long work never occupies."""
    return finish(_pools["short"].stream(_name(function), *args))


def parse(function: Function, *args: Any, seconds: float = 20, gigabytes: int = 1) -> Any:
    """Call a function that reads an untrusted file, in a process with caps on its processor time and memory.

    Past either cap it raises `Refused`. The function may be called twice, and must let `MemoryError` through.
    """
    return parse_capped(_name(function), args, Caps(seconds, gigabytes))


def _name(function: Function) -> str:
    return function if isinstance(function, str) else f"{function.__module__}:{function.__qualname__}"
