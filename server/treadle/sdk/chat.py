"""Chat endpoints in the catalogue, and what they cost."""

from treadle.backends.remote.endpoint import ChatFailure
from treadle.catalogue.chat import Reply, chat, most_input_tokens
from treadle.catalogue.spending import allowance

__all__ = ["ChatFailure", "Reply", "allowance", "chat", "most_input_tokens"]
