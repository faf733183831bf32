"""From the catalogue's models to methods."""

from typing import cast

from treadle.sdk.catalogue import CatalogueModel, find_model
from treadle_quotes.models import Classifier
from treadle_quotes.science.records import Method, Pooling

WORK = "treadle_quotes.science.tasks"
"""Named to `compute`, never imported, since it loads torch."""
ESSAY_MODEL = "gpt2"


def model_for(method: str, name: str | None = None) -> CatalogueModel:
    return find_model(name or ESSAY_MODEL) if method == "essay" else find_model(name, CatalogueModel.Kind.ENCODER)


def method_with(model: CatalogueModel, layer: int = -1, pooling: str = "mean") -> Method:
    if model.kind == CatalogueModel.Kind.ENCODER:
        return Method("auto", model.source, model.revision)
    return Method("essay", model.source, model.revision, layer, cast(Pooling, pooling))


def method_of(classifier: Classifier) -> Method:
    return method_with(classifier.model, classifier.layer, classifier.pooling)
