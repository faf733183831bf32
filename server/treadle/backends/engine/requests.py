"""What can be asked of a language model, and what it answers. No torch, so any process can import it."""

from dataclasses import dataclass, field
from typing import Literal

Boundary = Literal["none", "word", "sentence", "paragraph"]
Finish = Literal["length", "end", "stop"]


@dataclass(frozen=True)
class Sampler:
    """How logits become probabilities. The order is: repetition penalty, temperature, top-k, top-p, min-p."""

    temperature: float = 1.0
    top_p: float = 1.0
    mask_end: bool = False
    """Give end-of-text no probability, so that the text cannot stop by itself."""
    top_k: int = 0
    """Keep only this many of the likeliest tokens. 0 keeps all."""
    min_p: float = 0.0
    """Drop tokens that are less than this many times as likely as the likeliest."""
    repetition_penalty: float = 1.0
    """Divide the logit of each recent token by this or, if it is negative, multiply it."""
    repetition_window: int = 256
    """How many tokens count as recent, in the context and the draft together."""


@dataclass(frozen=True)
class Stop:
    """When a draft ends. Stops fall between tokens, depend only on earlier tokens and keep their text."""

    max_tokens: int
    strings: tuple[str, ...] = ()
    boundary: Boundary = "none"
    boundaries: int = 1
    """How many sentence or paragraph ends to pass."""
    min_tokens: int = 0
    """Ends before this many tokens are not counted."""
    doubt: float | None = None
    """Also end, after `min_tokens`, where the entropy of the model's next token reaches this many bits."""


@dataclass(frozen=True)
class Piece:
    """A token and the whole characters that it completes. A token that ends inside a character may have none."""

    id: int
    text: str


@dataclass(frozen=True)
class Alternative(Piece):
    bits: float


@dataclass(frozen=True)
class Token(Piece):
    bits: float
    """Surprisal under the model itself: temperature 1, nothing truncated or masked."""
    alternatives: tuple[Alternative, ...] = ()
    ban_bits: float = 0.0
    """log2(1 / the probability that the draw's ban left here), under the model itself."""


@dataclass(frozen=True)
class Draw:
    """One draft for each seed, all after the same context."""

    context: list[int]
    seeds: list[bytes]
    stop: Stop
    sampler: Sampler = Sampler()
    alternatives: int = 0
    begun: list[list[int]] = field(default_factory=list)
    """To resume: the tokens that each draft already has. They are repeated, then continued."""
    banned: tuple[str, ...] = ()
    """Whole words or phrases, in any letter case, that no token may complete. The ban comes before the sampler."""
    prefix: str = ""
    """Draw each draft's first token from those whose text begins with this. See `Healing`."""


@dataclass(frozen=True)
class Healing:
    """A context's last token, or its last word, looks like the start of a longer token.

    Draw after the context without those `tokens`, with `Draw.prefix` set to `prefix`. Each draft's text then begins
    with the prefix, and its first token's `bits` include these `bits`.
    """

    prefix: str
    """The text of those tokens."""
    bits: float
    """log2(1 / the probability of all the tokens that begin with the prefix)."""
    tokens: int = 1
    """How many of the context's last tokens spell the prefix."""


@dataclass(frozen=True)
class Growth:
    """What one draft of a draw gained since it was last reported."""

    draft: int
    tokens: list[Token]
    finish: Finish | None = None


def merged(growths: list[Growth]) -> list[Growth]:
    """One growth for each draft."""
    tokens: dict[int, list[Token]] = {}
    for growth in growths:
        tokens.setdefault(growth.draft, []).extend(growth.tokens)
    finishes = {growth.draft: growth.finish for growth in growths}
    return [Growth(draft, own, finishes[draft]) for draft, own in tokens.items()]


@dataclass(frozen=True)
class Score:
    """The surprisal of each of `tokens` after `context`, under `sampler`."""

    context: list[int]
    tokens: list[int]
    sampler: Sampler = Sampler()
    alternatives: int = 0
    moments: bool = False
    """Also give the mean and variance of the surprisal that the model expected at each token."""
    seed: bytes | None = None
    """Also give each token's margin under these dice."""


@dataclass
class Scores:
    """One entry per token in each list that was asked for."""

    bits: list[float] = field(default_factory=list)
    alternatives: list[tuple[Alternative, ...]] = field(default_factory=list)
    entropy: list[float] = field(default_factory=list)
    variance: list[float] = field(default_factory=list)
    margin: list[float] = field(default_factory=list)
    """How far the token's noisy logit is below the best one: 0 where it is the seed's choice."""


@dataclass(frozen=True)
class Peek:
    """The likeliest next tokens after `context` plus each of `branches`."""

    context: list[int]
    branches: list[list[int]] = field(default_factory=lambda: [[]])
    top: int = 10
    prefix: str = ""
    """Offer only tokens that begin with this, ignoring case and leading spaces."""
    sampler: Sampler = Sampler()


@dataclass(frozen=True)
class Message:
    role: Literal["system", "user", "assistant"]
    text: str


@dataclass(frozen=True)
class Facts:
    window: int
    parameters: int
    chats: bool
    """Whether it is tuned for chat. A base model that ships a chat template is not."""
    network: str
    device: str
