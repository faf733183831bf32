"""Pushing events to pages."""

from treadle.live.events import recheck_access
from treadle.live.presence import present
from treadle.live.topics import Topic

__all__ = ["Topic", "present", "recheck_access"]
