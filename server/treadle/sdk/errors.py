"""Failures that a person is meant to read, and stopping work that is no longer wanted."""

from treadle.errors import Refused
from treadle.subprocesses.interrupts import Stopped, checkpoint, while_awaited

__all__ = ["Refused", "Stopped", "checkpoint", "while_awaited"]
