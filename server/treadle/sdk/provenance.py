"""What an export records so that its results can be reproduced."""

from importlib.metadata import version

from treadle.catalogue.models import CatalogueModel

__all__ = ["model_record", "treadle_version"]


def treadle_version() -> str:
    return version("treadle")


def model_record(model: CatalogueModel) -> dict[str, str]:
    """Which weights a model has. A folder's path and an endpoint's address are private, and are left out."""
    return {
        "name": model.name,
        "source": model.remote_name or (model.source if model.revision else ""),
        "revision": model.revision,
        "fingerprint": model.fingerprint,
    }
