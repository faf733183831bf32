"""Running CPU-heavy pure functions outside the server's process."""

from treadle.processes.child import finish
from treadle.processes.compute import ask, run, stream

__all__ = ["ask", "finish", "run", "stream"]
