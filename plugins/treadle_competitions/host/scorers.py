"""The automatic judges that this plugin offers."""

from collections.abc import Sequence
from dataclasses import dataclass
from statistics import fmean

from treadle.sdk.catalogue import CatalogueModel, offered_models
from treadle.sdk.errors import Refused
from treadle.sdk.language import Score, embed
from treadle.sdk.projects import Project
from treadle.sdk.registries import Scorer, ScorerLoader, ScorerVersion, scorer_loaders, scorers
from treadle_competitions.science.rules import split_spaces


@dataclass(frozen=True)
class Likelihood:
    """Minus the mean surprisal of a text's tokens, in bits."""

    model: CatalogueModel
    needs_target = False

    @property
    def key(self) -> str:
        return f"competitions.likelihood:{self.model.pk}"

    @property
    def title(self) -> str:
        return f"Likelihood under {self.model.name}"

    def pin(self) -> ScorerVersion:
        return ScorerVersion(model=self.model)

    def score(self, texts: Sequence[str], prompt: str = "", target: str = "") -> list[float]:
        if not all(texts):
            raise Refused("An empty text has no likelihood per token.")
        model = self.model.open(background=True)
        context = model.ids(split_spaces(prompt)[0], opening=True)
        return [-fmean(scores.bits) for scores in model.score(*(Score(context, model.ids(text)) for text in texts))]


@dataclass(frozen=True)
class Similarity:
    """The cosine between the embeddings of a text and of the target."""

    encoder: CatalogueModel
    needs_target = True

    @property
    def key(self) -> str:
        return f"competitions.similarity:{self.encoder.pk}"

    @property
    def title(self) -> str:
        return f"Similarity to a target text, by {self.encoder.name}"

    def pin(self) -> ScorerVersion:
        return ScorerVersion(model=self.encoder)

    def score(self, texts: Sequence[str], prompt: str = "", target: str = "") -> list[float]:
        vectors = embed(self.encoder.weights, [target, *texts])
        return [float(cosine) for cosine in vectors[1:] @ vectors[0]]


@scorers.offer
def offered(project: Project) -> list[Scorer]:
    return [
        *(Likelihood(model) for model in offered_models() if model.is_local),
        *map(Similarity, offered_models(CatalogueModel.Kind.ENCODER)),
    ]


def _load(key: str, version: str) -> Scorer | None:
    """Load a pinned scorer, even if its model has been retired."""
    kind, _, model_id = key.partition(":")
    if not (model := CatalogueModel.objects.filter(pk=model_id).first()):
        return None
    return Likelihood(model) if kind == "competitions.likelihood" else Similarity(model)


loader = scorer_loaders.offer(ScorerLoader("competitions.", _load))
