"""What passes between the server and the computing processes. Importing this loads nothing heavy."""

from dataclasses import dataclass
from typing import Literal

from treadle.sdk.language import Weights

Pooling = Literal["mean", "first", "last"]
Step = tuple[float, str]
"""Progress from 0 to 1, and what is being done."""


@dataclass(frozen=True)
class Method:
    name: Literal["auto", "essay"]
    source: str
    revision: str = ""
    layer: int = -1
    pooling: Pooling | None = None
    fingerprint: str = ""
    """A hash of the model's files, if it is a folder."""

    @property
    def weights(self) -> Weights:
        return Weights(self.source, self.revision, self.fingerprint)

    @property
    def space(self) -> str:
        """Methods with the same space give a text the same vector."""
        return f"{self.name} {self.source}@{self.revision} {self.layer} {self.pooling}"


@dataclass(frozen=True)
class Recipe:
    """All that is chosen on validation folds."""

    name: str
    weights: dict[str, float]
    """How much each member's scores count."""
    unfamiliar_below: float
    chosen_on: int
    """How many labelled rows there were."""
    validated: int
    tried: dict[str, float]
    """Each candidate's validation accuracy. For the essay's method, the recall at each K."""
    k: int = 0


@dataclass(frozen=True)
class Odds:
    label: str
    probability: float


@dataclass(frozen=True)
class Guess:
    text: str
    label: str
    """Always the best label, even for an unfamiliar text."""
    confidence: float
    unfamiliar: bool


@dataclass(frozen=True)
class Neighbour:
    id: int
    text: str
    label: str
    similarity: float


@dataclass(frozen=True)
class Word:
    word: str
    weight: float
    """How far the label's log-odds fall without it."""


@dataclass(frozen=True)
class Answer(Guess):
    odds: list[Odds]
    nearest: list[Neighbour]
    words: list[Word]
    place: tuple[float, float] | None


@dataclass(frozen=True)
class Trained:
    file: bytes
    recipe: Recipe
    labels: list[str]
    rows: int
    queue: list[int]
    """Unlabelled quotes, the most informative first."""


@dataclass(frozen=True)
class Share:
    """A proportion, with its 95% Wilson interval."""

    value: float
    low: float
    high: float
    of: int


@dataclass(frozen=True)
class LabelFigures:
    label: str
    rows: int
    held_out: int
    precision: float | None
    recall: float | None
    f1: float | None


@dataclass(frozen=True)
class Report:
    accuracy: Share
    calibration_error: float
    labels: list[LabelFigures]
    confusion: list[tuple[str, str, int]]
    """Label, guess and count, for each cell that is not empty."""


@dataclass(frozen=True)
class Judged:
    """The guess of a model that was trained without this quote."""

    quote_id: int
    label: str
    guess: str
    confidence: float
    rivals: list[str]
    held_out: bool
    suspect: bool


@dataclass(frozen=True)
class Comparison:
    sample: int
    accuracy: dict[str, Share]
    """Of "auto", "essay" and "majority"."""
    essay: Recipe
