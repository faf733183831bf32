"""Failures that a person is meant to read."""


class Refused(Exception):
    """A request that cannot be served. The message says what happened and what to do."""

    def __init__(self, message: str, status: int = 400) -> None:
        super().__init__(message, status)
        self.message = message
        self.status = status

    def __str__(self) -> str:
        return self.message
