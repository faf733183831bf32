"""Failures that a person is meant to read, and the signal that stops a job."""

from treadle.errors import Refused
from treadle.processes.interrupts import Stopped, checkpoint

__all__ = ["Refused", "Stopped", "checkpoint"]
