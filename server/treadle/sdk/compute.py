"""Running CPU-heavy pure functions outside the server's process."""

from treadle.subprocesses.child import finish
from treadle.subprocesses.compute import ask, parse, run, stream

__all__ = ["ask", "finish", "parse", "run", "stream"]
