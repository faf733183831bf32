"""The models that someone can choose for a search."""

from treadle.sdk.catalogue import CatalogueModel, offered_models
from treadle.sdk.people import User
from treadle_coiner.searches.proposers import proposers_for
from treadle_coiner.searches.schemas import ModelChoices

Kind = CatalogueModel.Kind


def model_choices(user: User) -> ModelChoices:
    def names(kind: Kind) -> list[str]:
        return [model.name for model in offered_models(kind)]

    return ModelChoices(
        encoders=names(Kind.ENCODER),
        picture_models=names(Kind.CLIP),
        writers=names(Kind.LANGUAGE),
        proposers=[model.name for model in proposers_for(user)],
    )
