"""The catalogue's encoders and picture models."""

from pathlib import Path

from django.conf import settings

from treadle.sdk.catalogue import CatalogueModel, find_model, offered_models
from treadle.sdk.errors import Refused

Kind = CatalogueModel.Kind
NO_PICTURE_MODEL = (
    "Pictures need a SigLIP or CLIP model, and the catalogue offers none. An admin can add one under Admin, Models: "
    "give a Hub name such as google/siglip-base-patch16-224, and choose the kind CLIP."
)


def find_space(name: str | None, for_picture: bool = False) -> CatalogueModel:
    picture_models = offered_models(Kind.CLIP)
    if for_picture and not picture_models.exists():
        raise Refused(NO_PICTURE_MODEL, 409)
    sees = for_picture or (name and picture_models.filter(name__iexact=name).exists())
    return find_model(name, Kind.CLIP if sees else Kind.ENCODER)


def critic_of(space: CatalogueModel) -> CatalogueModel | None:
    """The catalogue's first other encoder."""
    return offered_models(Kind.ENCODER).exclude(pk=space.pk).first() if space.kind == Kind.ENCODER else None


def cache_folder() -> Path:
    return Path(settings.DATA_DIR, "cache", "coiner")
