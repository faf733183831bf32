"""Taking part in a restore."""

from treadle.operations.restore import after_restore

__all__ = ["after_restore"]
