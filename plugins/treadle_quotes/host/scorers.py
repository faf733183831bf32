"""Each label of a trained classifier, as a judge for other plugins."""

import hashlib
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from django.db.models import OuterRef, Subquery
from django.db.models.functions import Coalesce

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.errors import Refused
from treadle.sdk.projects import Project
from treadle.sdk.registries import Scorer, ScorerLoader, ScorerVersion, scorer_loaders, scorers
from treadle_quotes.answers.questions import sounds_like, version_in_use
from treadle_quotes.classifiers.locks import locked
from treadle_quotes.models import SCORER_PREFIX, Classifier, Version


@dataclass(frozen=True)
class SoundsLike:
    classifier: Classifier
    label: str
    version: Version | None = None
    """The version that it is pinned to. Without one, it uses the classifier's version in use."""
    needs_target = False

    @property
    def key(self) -> str:
        return f"{self.classifier.scorer_prefix}{hashlib.sha256(self.label.encode()).hexdigest()[:12]}"

    @property
    def title(self) -> str:
        return f"Sounds like {self.label} ({self.classifier.title})"

    def score(self, texts: Sequence[str], prompt: str = "", target: str = "") -> list[float]:
        """The label's probability, scaled down for a text that is unlike the data."""
        return sounds_like(self.version or version_in_use(self.classifier), self.label, texts)

    def pin(self) -> ScorerVersion:
        with locked(self.classifier.pk) as now:
            version = version_in_use(now)
            if self.label not in version.labels:
                raise Refused(f"The classifier no longer has the label “{self.label}”.", 409)
            # The classifier's own model may have been changed since this version was trained.
            trained_with = {"source": version.method["source"], "revision": version.method["revision"]}
            model = CatalogueModel.objects.filter(**trained_with).first() or now.model
            return ScorerVersion(str(version.number), model)


def _load(key: str, number: str) -> Scorer | None:
    classifier = Classifier.objects.filter(pk=key.removeprefix(SCORER_PREFIX).partition(":")[0]).first()
    if not classifier:
        return None
    version = classifier.versions.filter(number=int(number)).first() if number else classifier.in_use()
    candidates = (SoundsLike(classifier, label, version) for label in (version.labels if version else ()))
    return next((scorer for scorer in candidates if scorer.key == key), None)


loader = scorer_loaders.offer(ScorerLoader(SCORER_PREFIX, _load))


@scorers.offer
def offered(project: Project) -> Iterator[Scorer]:
    in_use = Version.objects.filter(
        classifier=OuterRef("pk"),
        number=Coalesce(OuterRef("pinned"), "number"),
        number__gte=Coalesce(OuterRef("pinned"), OuterRef("outdated") + 1),
    )
    classifiers = Classifier.objects.filter(project=project).annotate(learnt=Subquery(in_use.values("labels")[:1]))
    for classifier in classifiers.order_by("created_at"):
        yield from (SoundsLike(classifier, label) for label in classifier.learnt or ())
