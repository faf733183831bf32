"""Finding the models that people may use."""

from django.db.models import Q, QuerySet

from treadle.catalogue.models import CatalogueModel
from treadle.errors import Refused

Kind = CatalogueModel.Kind
OFFERED = Q(is_default=True) | Q(retired=False, load_failed=False)
"""A default that failed stays, so that nobody gets another model unasked. The admin sees its error on every page."""


def offered_models(kind: Kind = Kind.LANGUAGE) -> QuerySet[CatalogueModel]:
    """The models of one kind that people may choose, the default first."""
    return CatalogueModel.objects.filter(OFFERED, kind=kind)


def find_model(name: str | None = None, kind: Kind = Kind.LANGUAGE) -> CatalogueModel:
    """The model called `name`, or the default one."""
    offered = offered_models(kind)
    if model := (offered.filter(name__iexact=name) if name else offered).first():
        return model
    choices = ", ".join(offered.values_list("name", flat=True)) or "none"
    raise Refused(f"The catalogue has no {kind.label.lower()} called {name!r}. It has: {choices}.")
