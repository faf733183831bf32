"""Chat endpoints in the catalogue, and what they cost."""

from treadle.inference.chat import Reply, chat
from treadle.inference.spending import allowance
from treadle.remote.endpoint import ChatFailure

__all__ = ["ChatFailure", "Reply", "allowance", "chat"]
