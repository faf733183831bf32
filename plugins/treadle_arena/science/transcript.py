"""What was said in a trial."""

from typing import Literal

from pydantic import BaseModel

Arm = Literal["self", "imitator"]
ARMS: tuple[Arm, Arm] = ("self", "imitator")

Kind = Literal["interview", "interviewed", "question", "reply", "consult", "consulted", "glance", "verdict"]
"""In the querying phase the imitator sends an `interview` and a fresh target is `interviewed`. The judge sends a
`question` and the witness a `reply`. The judge may `consult` a fresh copy, which is `consulted`. A `glance` is a
verdict before the last turn, which nobody in the trial sees."""


class Line(BaseModel, frozen=True):
    kind: Kind
    text: str
    guess: Arm | None = None
    surprise: tuple[float, float] | None = None
    """A likelihood judge's sums so far: bits above those expected, and their variance."""
    cut: bool = False
    """Whether it ran into the limit on length."""
    retries: tuple[str, ...] = ()
    """Why each earlier try at this call failed."""
    note: str = ""
    """For readers of the transcript. No agent sees it."""
    tokens: int = 0
    cost: float = 0
