"""The models that the admin offers."""

from treadle.inference.catalogue import find_model, offered_models
from treadle.inference.downloads import fetch_model
from treadle.inference.models import CatalogueModel

__all__ = ["CatalogueModel", "fetch_model", "find_model", "offered_models"]
