"""How a word was made, as exports record it."""

from collections.abc import Mapping
from typing import Any

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.provenance import model_record, treadle_version
from treadle_coiner.models import Search


def provenance_of(search: Search, encoders: Mapping[str, CatalogueModel]) -> dict[str, Any]:
    """A word keeps its own copy, because it may outlive its search. `encoders` are by their role."""
    models = {**encoders, "writer": search.writer, "proposer": None if search.notice else search.proposer}
    return {
        "treadle_version": treadle_version(),
        "kind": search.kind,
        "terms": search.terms,
        "controls": search.controls,
        "models": {role: model_record(model) for role, model in models.items() if model},
    }
