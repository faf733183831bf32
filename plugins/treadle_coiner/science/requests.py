"""What can be asked of a search, and what it answers. It imports no torch, so any process can use it."""

from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal, NamedTuple

from treadle.sdk.errors import Refused
from treadle.sdk.language import Weights

Part = Literal["any", "noun", "verb", "adjective"]
Method = Literal["blend", "gumbel"]
# The stock models, which the commands use.
ENCODER = "all-MiniLM-L6-v2"
CRITIC = "all-MiniLM-L12-v2"
PICTURE_MODEL = "siglip-base-patch16-224"


@dataclass(frozen=True)
class Models:
    """The encoders that a search uses."""

    space: Weights
    """The encoder in which it searches."""
    cache: Path
    """A folder for vectors that take long to work out. It may be deleted at any time."""
    critic: Weights | None = None
    """Another sentence encoder, for a second opinion on the shortlist."""
    picture: Weights | None = None
    """SigLIP or CLIP, for a meaning with a picture."""


@dataclass(frozen=True)
class Controls:
    method: Method = "blend"
    count: int = 6
    shortest: int = 6
    longest: int = 12
    part: Part = "any"
    strangeness: float = 0.3
    """From 0, for the most English spellings, to 1."""
    banned: tuple[str, ...] = ()
    seed: int = 0
    like: str = ""
    """A word to stay close to."""
    rounds: int = 1
    """Over 1 is forced novelty: each round bans what the last one used."""
    title_words: int = 1
    """Over 1, real words follow the coined one, as in a picture's title."""

    def __post_init__(self) -> None:
        if not 4 <= self.shortest <= self.longest <= 20:
            raise Refused("Lengths run from 4 to 20 letters, and the shortest cannot exceed the longest.")
        if not 0 <= self.strangeness <= 1:
            raise Refused("Strangeness runs from 0 to 1.")
        if not (1 <= self.count <= 12 and 1 <= self.rounds <= 6 and 1 <= self.title_words <= 3):
            raise Refused("Ask for 1 to 12 words, in 1 to 6 rounds, with 1 to 3 words in a title.")
        if not 0 <= self.seed < 2**32:
            raise Refused(f"The seed is a whole number from 0 to {2**32 - 1}.")


@dataclass(frozen=True)
class Piece:
    text: str
    source: str = ""
    """The word that it was cut from. A root or a bare token has none."""
    note: str = ""
    """What a root means."""


class Suggestion(NamedTuple):
    """A language model's word, and the two that it says it blended."""

    word: str
    first: str
    second: str


@dataclass(frozen=True)
class Candidate:
    word: str
    pieces: tuple[Piece, ...]
    fit: float
    """The cosine between the meaning and the spelling, as it really tokenises."""
    merit: float
    """What candidates are ranked by."""


@dataclass(frozen=True)
class Card:
    word: str
    part: str
    ipa: str
    pieces: tuple[Piece, ...]
    decoys: list[str]
    """Words made the same way for no meaning, for the guessing game."""
    round: int = 1
    neighbours: list[str] = field(default_factory=list)
    fit: float = 0
    exists: bool = False
    """Whether English already has it. Only a blend of two chosen words can."""


@dataclass(frozen=True)
class Progress:
    done: float
    message: str
    leaders: list[Candidate] = field(default_factory=list)


@dataclass(frozen=True)
class Coinage:
    cards: list[Card]
    """By round, and best first."""
    nearest: list[str]
    """The existing words that come closest to the meaning."""
    bans: list[list[str]]
    """What each round banned for the next."""
