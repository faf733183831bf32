"""The models that the admin offers."""

from treadle.catalogue.downloads import fetch_model
from treadle.catalogue.lookup import find_model, offered_models
from treadle.catalogue.models import CatalogueModel

__all__ = ["CatalogueModel", "fetch_model", "find_model", "offered_models"]
