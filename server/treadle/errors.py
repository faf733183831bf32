"""Failures that a person is meant to read."""

import math


class Refused(Exception):
    """A request that cannot be served. The message says what happened and what to do."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message, status)
        self.message = message
        self.status = status
        self.headers: dict[str, str] = {}

    def __str__(self) -> str:
        return self.message


class TooSoon(Refused):
    """A limit that lifts by itself, in `seconds`."""

    def __init__(self, reason: str, seconds: float) -> None:
        minutes = math.ceil(seconds / 60)
        super().__init__(f"{reason} Come back in {'a minute' if minutes <= 1 else f'{minutes} minutes'}.", 429)
        self.args = (reason, seconds)
        self.headers["Retry-After"] = str(max(1, math.ceil(seconds)))
