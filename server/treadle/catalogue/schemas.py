"""What the API takes and gives for models on other servers."""

from typing import Literal

from ninja import Field, Schema
from pydantic import SecretStr

from treadle.backends.remote.endpoint import Protocol


class Server(Schema):
    service: Literal["completions", "chat", "anthropic"] = Field(description="The first two are OpenAI-compatible")
    url: str = Field(min_length=1, max_length=500)
    key: SecretStr = Field(SecretStr(""), max_length=1000)


class Window(Schema):
    window: int | None = Field(
        None, ge=16, le=10**7, description="In tokens. Needed if the server does not tell its own. Ollama is set to it."
    )


class NewEndpoint(Server, Window):
    model: str = Field(min_length=1, max_length=200, description="What the server calls it")
    name: str = Field("", max_length=100)
    continuation: Literal["prefill", "instruction"] | None = Field(
        None, description="Makes a chat model one that draws text, in this way"
    )
    tokenizer: str = Field(
        "", max_length=250, description="A Hub name or folder. It lets llama.cpp or vLLM price text."
    )
    free: bool = False
    input_price: float | None = Field(
        None, ge=0, le=10**6, description="Dollars for a million tokens. Needed if the server does not list its prices."
    )
    output_price: float | None = Field(None, ge=0, le=10**6)
    cap: float | None = Field(None, ge=0, le=10**9, description="Also sets your own spending cap, in dollars")
    share_key: bool = Field(True, description="If false, the key is kept as your own, and others need theirs")


class ListedModelOut(Schema):
    name: str
    window: int | None
    input_price: float | None
    output_price: float | None


class ListingOut(Schema):
    protocol: Protocol
    models: list[ListedModelOut]
