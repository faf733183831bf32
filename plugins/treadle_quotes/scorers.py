"""Each label of a trained classifier, as a judge for other plugins."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from treadle.sdk.projects import Project
from treadle.sdk.registries import Scorer, scorers
from treadle_quotes.answering import sounds_like
from treadle_quotes.models import Classifier


@dataclass(frozen=True)
class SoundsLike:
    classifier: Classifier
    label: str
    needs_target = False

    @property
    def key(self) -> str:
        return f"quotes.label:{self.classifier.pk}:{hashlib.sha256(self.label.encode()).hexdigest()[:12]}"

    @property
    def title(self) -> str:
        return f"Sounds like {self.label} ({self.classifier.title})"

    def score(self, texts: Sequence[str], prompt: str = "", target: str = "") -> list[float]:
        """The label's probability, scaled down for a text that is unlike the data."""
        return sounds_like(self.classifier, self.label, texts)


@scorers.offer
def offered(project: Project) -> Iterator[Scorer]:
    for classifier in Classifier.objects.filter(project=project).order_by("created_at"):
        if version := classifier.in_use():
            yield from (SoundsLike(classifier, label) for label in version.labels)
