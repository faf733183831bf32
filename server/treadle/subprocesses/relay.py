"""Request and reply between the processes of a cluster, over Redis lists, with no job row."""

import hmac
import logging
import pickle
import threading
import time
import uuid
from collections.abc import Callable, Generator, Iterator
from contextlib import contextmanager, suppress
from typing import Any

import redis

from treadle.subprocesses.child import Crashed
from treadle.subprocesses.interrupts import Stopped, checkpoint, interrupted_by
from treadle.subprocesses.serve import replies

logger = logging.getLogger(__name__)

BEAT_SECONDS = 1
SILENCE_SECONDS = 6
_SIGNATURE = 32

Runner = Callable[..., Generator[Any, None, Any]]


class Relay:
    """Both sides keep vouching for a call, so that either notices within seconds if the other has died."""

    def __init__(self, url: str, secret: str, abilities: set[str]) -> None:
        self.abilities = abilities
        self._redis: Any = redis.Redis.from_url(url, max_connections=1000)
        self._key = hmac.digest(secret.encode(), b"relay", "sha256")
        self._answering: set[str] = set()

    def choose(self, abilities: list[str]) -> str:
        """The first that some worker has, or else the last."""
        with _through_redis():
            return next((each for each in abilities[:-1] if self._redis.exists(f"treadle:able:{each}")), abilities[-1])

    def ask(self, ability: str, call: tuple[Any, ...]) -> Generator[Any, None, Any]:
        box = f"treadle:answer:{uuid.uuid4().hex}"
        heard = vouched = time.monotonic()
        try:
            with _through_redis():
                self._redis.set(f"{box}:wanted", 1, ex=SILENCE_SECONDS * 10)
                self._push(f"treadle:ask:{ability}", (box, call))
                while time.monotonic() - heard < SILENCE_SECONDS:
                    checkpoint()
                    if time.monotonic() - vouched > BEAT_SECONDS:
                        self._redis.set(f"{box}:wanted", 1, ex=SILENCE_SECONDS * 10)
                        vouched = time.monotonic()
                    if popped := self._redis.blpop([box], 0.2):
                        kind, value = self._open(popped[1])
                        if kind == "item":
                            yield value
                        elif kind == "failed":
                            raise value
                        elif kind == "done":
                            return value
                        heard = time.monotonic()
            raise Crashed("No worker answered. Try again, and tell the admin if it lasts.", 503)
        finally:
            with suppress(redis.RedisError):
                self._redis.delete(box, f"{box}:wanted")

    @contextmanager
    def answering(self, run: Runner) -> Iterator[None]:
        stopping = threading.Event()
        thread = threading.Thread(target=self._take_calls, args=[run, stopping], name="relay", daemon=True)
        with suppress(redis.RedisError):  # So that calls come here from the moment that the worker says it is ready.
            self._beat()
        thread.start()
        try:
            yield
        finally:
            stopping.set()
            thread.join()
            deadline = time.monotonic() + SILENCE_SECONDS - BEAT_SECONDS
            while self._answering and time.monotonic() < deadline:
                time.sleep(0.05)

    def _take_calls(self, run: Runner, stopping: threading.Event) -> None:
        beaten = 0.0
        while not stopping.is_set():
            try:
                if time.monotonic() - beaten > BEAT_SECONDS:
                    beaten = time.monotonic()
                    self._beat()
                if popped := self._redis.blpop([f"treadle:ask:{each}" for each in self.abilities], 0.5):
                    threading.Thread(target=self._answer, args=[run, *self._open(popped[1])], daemon=True).start()
            except Exception as error:
                logger.warning("Cannot take calls from Redis: %s", error)
                stopping.wait(BEAT_SECONDS)

    def _beat(self) -> None:
        for ability in self.abilities:
            self._redis.set(f"treadle:able:{ability}", 1, ex=SILENCE_SECONDS)
        for box in list(self._answering):
            if self._redis.exists(f"{box}:wanted"):
                self._push(box, ("beat", None))
            else:
                self._answering.discard(box)

    def _answer(self, run: Runner, box: str, call: tuple[Any, ...]) -> None:
        def check() -> None:
            if box not in self._answering:
                raise Stopped

        self._answering.add(box)
        try:
            with suppress(redis.RedisError), interrupted_by(check):  # The caller notices the silence.
                for reply in replies(lambda: run(*call)) if self._redis.exists(f"{box}:wanted") else ():
                    self._push(box, reply)
        finally:
            self._answering.discard(box)

    def _push(self, name: str, message: object) -> None:
        body = pickle.dumps(message)
        self._redis.pipeline().rpush(name, hmac.digest(self._key, body, "sha256") + body).expire(name, 120).execute()

    def _open(self, signed: bytes) -> Any:
        """Unpickling runs code, so nothing is opened that was not signed with the install's key."""
        signature, body = signed[:_SIGNATURE], signed[_SIGNATURE:]
        if not hmac.compare_digest(signature, hmac.digest(self._key, body, "sha256")):
            raise ValueError(
                "A message was not signed with this install's secret key. Each install needs its own Redis."
            )
        return pickle.loads(body)


@contextmanager
def _through_redis() -> Iterator[None]:
    try:
        yield
    except redis.RedisError as error:
        raise Crashed("The workers cannot be reached just now. Try again.", 503) from error
