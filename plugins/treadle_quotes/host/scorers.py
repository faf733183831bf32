"""Each label of a trained classifier, as a judge for other plugins."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from treadle.sdk.projects import Project
from treadle.sdk.registries import Scorer, scorers
from treadle_quotes.answers.questions import sounds_like
from treadle_quotes.models import Classifier, Version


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
    in_use = Version.objects.filter(classifier=OuterRef("pk"), number=Coalesce(OuterRef("pinned"), "number"))
    classifiers = Classifier.objects.filter(project=project).annotate(learnt=Subquery(in_use.values("labels")[:1]))
    for classifier in classifiers.order_by("created_at"):
        yield from (SoundsLike(classifier, label) for label in classifier.learnt or ())
