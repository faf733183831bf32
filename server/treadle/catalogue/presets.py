"""The services that "Use a better model" offers, with their usual addresses."""

from typing import Literal

from ninja import Schema


class Preset(Schema):
    name: str
    url: str
    hint: str
    is_hosted: bool = False
    """Whether it is someone else's service, which needs a key and charges."""
    service: Literal["completions", "anthropic"] = "completions"


PRESETS = [
    Preset(name="Ollama", url="http://127.0.0.1:11434/v1", hint="Start Ollama and pull a model."),
    Preset(name="llama.cpp", url="http://127.0.0.1:8080/v1", hint="Start llama-server with a model, or with a folder."),
    Preset(name="LM Studio", url="http://127.0.0.1:1234/v1", hint="Start the server in LM Studio's Developer tab."),
    Preset(name="vLLM", url="http://127.0.0.1:8001/v1", hint="Start “vllm serve” with “--port 8001”."),
    Preset(name="OpenRouter", url="https://openrouter.ai/api/v1", hint="Make a key on its site.", is_hosted=True),
    Preset(
        name="Anthropic",
        url="https://api.anthropic.com",
        hint="Its models only chat.",
        is_hosted=True,
        service="anthropic",
    ),
    Preset(name="Another", url="", hint="Any OpenAI-compatible address. Most end in /v1.", is_hosted=True),
]
