"""Failures that a person is meant to read, and stopping work that is no longer wanted."""

from treadle.errors import Refused
from treadle.subprocesses.interrupts import Stopped, checkpoint, uninterrupted, while_awaited
from treadle.validation import explain_errors

__all__ = ["Refused", "Stopped", "checkpoint", "explain_errors", "uninterrupted", "while_awaited"]
