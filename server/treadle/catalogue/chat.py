"""Replies from the catalogue's chat endpoints."""

from dataclasses import dataclass

from treadle.accounts.models import User
from treadle.backends.engine.requests import Message
from treadle.catalogue.models import CatalogueModel
from treadle.catalogue.remote_handles import remote
from treadle.catalogue.spending import spending
from treadle.catalogue.token_meter import note_tokens

TOKENS_AROUND_A_MESSAGE = 16


@dataclass(frozen=True)
class Reply:
    text: str
    input_tokens: int
    output_tokens: int
    cost: float


def most_input_tokens(messages: list[Message]) -> int:
    """The input that a call is billed for if the service gives no count. A token is at least a byte."""
    return sum(len(message.text.encode()) + TOKENS_AROUND_A_MESSAGE for message in messages)


def chat(
    model: CatalogueModel,
    messages: list[Message],
    *,
    user: User | None,
    max_tokens: int,
    temperature: float | None = None,
    top_p: float | None = None,
) -> Reply:
    """One reply, without its reasoning, paid from the allowance of `user`. Raises `ChatFailure`."""
    sampling = {name: value for name, value in (("temperature", temperature), ("top_p", top_p)) if value is not None}
    with spending(model, user, (most_input_tokens(messages), max_tokens)) as bill:
        text, tokens = remote.call("treadle.backends.remote.chat:reply", model.endpoint, messages, max_tokens, sampling)
        bill.tokens = tokens or bill.tokens
    note_tokens(model.name, bill.tokens[1])
    return Reply(text, bill.tokens[0], bill.tokens[1], model.cost(*bill.tokens))
