"""A supervised child process that runs functions by name. It starts on first use, and again after a crash."""

import itertools
import os
import queue
import socket
import subprocess
import sys
import threading
from collections.abc import Callable, Generator
from contextlib import closing, suppress
from multiprocessing.connection import Connection
from typing import Any, TypeVar, cast

from treadle.errors import Refused
from treadle.subprocesses.interrupts import take

_ENVIRONMENT = {
    "OPENBLAS_THREAD_TIMEOUT": "4",  # NumPy's idle threads would otherwise spin on the cores that torch's need.
    # Idle threads spin only briefly. With torch's default, one other busy program on two cores makes a draw ten times
    # slower.
    "GOMP_SPINCOUNT": "2000",
    "GLIBC_TUNABLES": "glibc.malloc.hugetlb=1",  # Weights are read faster from huge pages.
}

Reply = tuple[str, Any]
Y = TypeVar("Y")
R = TypeVar("R")


class Crashed(Refused):
    """The child ended while it had work. The next call starts a new one."""

    exit_code: int | None = None
    """Negative if a signal ended it."""


class _Process:
    """One operating-system process, and the calls that wait for its replies."""

    def __init__(self, niceness: int) -> None:
        ours, theirs = socket.socketpair()
        with theirs:
            self.popen = subprocess.Popen(
                [sys.executable, "-P", "-m", "treadle.subprocesses.serve", str(theirs.fileno()), str(niceness)],
                pass_fds=[theirs.fileno()],
                env={**_ENVIRONMENT, **os.environ},
                stdin=subprocess.DEVNULL,
                stdout=2,  # Stray prints must not mix with a command's JSON.
            )
        self.waiting: dict[int, queue.SimpleQueue[Reply]] = {}
        self.ended = False
        self._connection = Connection(ours.detach())
        self._send_lock = threading.Lock()
        threading.Thread(target=self._listen, name="child-listener", daemon=True).start()

    def send(self, message: object) -> None:
        with self._send_lock, suppress(OSError):  # The listener reports a dead child.
            self._connection.send(message)

    def _listen(self) -> None:
        with suppress(EOFError, OSError):
            while True:
                call, kind, value = self._connection.recv()
                if replies := self.waiting.get(call):
                    replies.put((kind, value))
        self.ended = True
        self.popen.wait()
        for replies in list(self.waiting.values()):
            replies.put(("crashed", None))


class Child:
    def __init__(self, purpose: str, niceness: int = 0) -> None:
        self._purpose = purpose
        self._niceness = niceness
        self._current: _Process | None = None
        self._start_lock = threading.Lock()
        self._call_ids = itertools.count()

    @property
    def running(self) -> bool:
        return self._current is not None and not self._current.ended

    def stream(self, function: str, *args: Any) -> Generator[Any, None, Any]:
        """Yield what "module:function" yields and return what it returns. Closing this cancels it."""
        replies: queue.SimpleQueue[Reply] = queue.SimpleQueue()
        call = next(self._call_ids)
        with self._start_lock:
            if self._current is None or self._current.ended:
                self._current = _Process(self._niceness)
            process = self._current
        process.waiting[call] = replies
        kind = "crashed" if process.ended else "item"
        try:
            process.send((call, function, args))
            while kind == "item":
                kind, value = take(replies)
                if kind == "item":
                    yield value
        finally:
            del process.waiting[call]
            if kind == "item":
                process.send((call, None, ()))
        if kind == "crashed":
            crash = Crashed(f"The {self._purpose} process stopped, perhaps for lack of memory. Try again.", 503)
            crash.exit_code = process.popen.returncode
            raise crash
        if kind == "failed":
            raise value
        return value

    def call(self, function: str, *args: Any) -> Any:
        return finish(self.stream(function, *args))

    def kill(self) -> None:
        if process := self._current:
            process.ended = True
            process.popen.kill()


def finish(stream: Generator[Y, None, R], show: Callable[[Y], object] = lambda _: None) -> R:
    """Run a generator to its end, pass each item to `show`, and return its return value."""
    with closing(stream):
        while True:
            try:
                show(next(stream))
            except StopIteration as end:
                return cast(R, end.value)
