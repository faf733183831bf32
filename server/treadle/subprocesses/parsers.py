"""Reading untrusted files in child processes, under a cap on memory and processor time.

A file's size says little about its cost: a small workbook can unpack into millions of cells. So a small file first gets
a short try in the quick pool, and moves to the slow pool if that is not enough. Slow files never hold up quick ones.
"""

import os
import pickle
import pkgutil
import resource
import signal
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from dataclasses import dataclass, replace
from typing import Any

from treadle.errors import Refused
from treadle.subprocesses.child import Crashed, finish
from treadle.subprocesses.pool import Pool

QUICK_BYTES = 2**20
QUICK_SECONDS = 0.5
MAX_SLOW_FILES = 8
"""Slow files being read or waiting. Each holds its upload in memory, and a request's thread."""

_quick = Pool(size=2, niceness=0)
_slow = Pool(size=2, niceness=10)
_slow_files = threading.Semaphore(MAX_SLOW_FILES)


@dataclass(frozen=True)
class Caps:
    seconds: float
    gigabytes: int


class _OutOfTime(Exception):
    pass


def parse_capped(function: str, args: tuple[Any, ...], caps: Caps) -> Any:
    packed = pickle.dumps(args)
    if len(packed) <= QUICK_BYTES:
        with suppress(_OutOfTime):
            return _try(_quick, function, packed, replace(caps, seconds=min(caps.seconds, QUICK_SECONDS)))
    if not _slow_files.acquire(blocking=False):
        raise Refused("The server is reading several large files just now. Try again in a minute.", 503)
    try:
        return _try(_slow, function, packed, caps)
    except _OutOfTime:
        message = f"The file takes over {caps.seconds:g} seconds to read. Split it, or save less in it."
        raise Refused(message, 413) from None
    finally:
        _slow_files.release()


def _try(pool: Pool, function: str, packed: bytes, caps: Caps) -> Any:
    try:
        return finish(pool.stream(f"{__name__}:_run_in_child", function, packed, caps))
    except Crashed as crash:
        if crash.exit_code == -signal.SIGPROF:
            raise _OutOfTime from None
        if crash.exit_code == -signal.SIGABRT:  # How a library written in Rust or C++ runs out of memory.
            raise _too_big(caps) from None
        raise


def _run_in_child(name: str, packed: bytes, caps: Caps) -> Any:
    os.environ["OPENBLAS_NUM_THREADS"] = "1"  # NumPy would reserve memory for every core, which counts towards the cap.
    function, args = pkgutil.resolve_name(name), pickle.loads(packed)
    with suppress(MemoryError), _capped(caps):
        return function(*args)
    raise _too_big(caps)


@contextmanager
def _capped(caps: Caps) -> Iterator[None]:
    """The timer's signal ends the process, so it also stops a library that never returns to Python."""
    before = resource.getrlimit(resource.RLIMIT_DATA)
    resource.setrlimit(resource.RLIMIT_CORE, (0, 0))
    resource.setrlimit(resource.RLIMIT_DATA, (caps.gigabytes << 30, before[1]))
    signal.setitimer(signal.ITIMER_PROF, caps.seconds)
    try:
        yield
    finally:
        signal.setitimer(signal.ITIMER_PROF, 0)
        resource.setrlimit(resource.RLIMIT_DATA, before)


def _too_big(caps: Caps) -> Refused:
    return Refused(f"The file needs over {caps.gigabytes} GB of memory to read. Split it, or save less in it.", 413)
