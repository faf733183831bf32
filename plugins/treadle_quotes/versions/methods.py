"""Which of the catalogue's models a method uses."""

from typing import cast

from treadle.sdk.catalogue import CatalogueModel, find_model
from treadle.sdk.revisions import revision_of
from treadle_quotes.models import Classifier
from treadle_quotes.science.records import Method, Pooling

TASKS = "treadle_quotes.science.tasks"
"""The module that `compute` runs. It is never imported here, because it loads torch."""
ESSAY_MODEL = "gpt2"


def model_for(method: str, name: str | None = None) -> CatalogueModel:
    return find_model(name or ESSAY_MODEL) if method == "essay" else find_model(name, CatalogueModel.Kind.ENCODER)


def method_with(model: CatalogueModel, layer: int = -1, pooling: str = "mean") -> Method:
    weights = model.weights
    if model.kind == CatalogueModel.Kind.ENCODER:
        return Method("auto", weights.source, weights.revision, fingerprint=weights.fingerprint)
    return Method("essay", weights.source, weights.revision, layer, cast(Pooling, pooling), weights.fingerprint)


def method_revision(classifier: Classifier) -> str:
    return revision_of(classifier.model_id, classifier.layer, classifier.pooling)


def method_of(classifier: Classifier) -> Method:
    return method_with(classifier.model, classifier.layer, classifier.pooling)
