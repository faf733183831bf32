"""The catalogue's embedding spaces."""

from django.conf import settings

from treadle.sdk.catalogue import CatalogueModel, find_model, offered_models
from treadle.sdk.errors import Refused
from treadle.sdk.language import Weights
from treadle_coiner.science.requests import Place
from treadle_coiner.searches.schemas import ModelChoices

Kind = CatalogueModel.Kind
NO_CLIP = (
    "Pictures need a CLIP model, and the catalogue has none. An admin can add one under Admin, Models: give a Hub "
    "name with safetensors weights, such as laion/CLIP-ViT-B-32-laion2B-s34B-b79K, and choose the kind CLIP."
)


def model_choices() -> ModelChoices:
    def names(kind: Kind) -> list[str]:
        return [model.name for model in offered_models(kind)]

    return ModelChoices(encoders=names(Kind.ENCODER), picture_models=names(Kind.CLIP), writers=names(Kind.LANGUAGE))


def find_space(name: str | None, for_picture: bool = False) -> CatalogueModel:
    clips = offered_models(Kind.CLIP)
    if for_picture and not clips.exists():
        raise Refused(NO_CLIP, 409)
    is_clip = for_picture or (name and clips.filter(name__iexact=name).exists())
    return find_model(name, Kind.CLIP if is_clip else Kind.ENCODER)


def critic_of(space: CatalogueModel) -> CatalogueModel | None:
    """The catalogue's first other encoder."""
    return offered_models(Kind.ENCODER).exclude(pk=space.pk).first() if space.kind == Kind.ENCODER else None


def place_of(weights: Weights, critic: Weights | None = None) -> Place:
    return Place(weights, settings.DATA_DIR / "cache" / "coiner", critic)
