from django.http import HttpResponse
from django.shortcuts import render

from treadle import config
from treadle.accounts.authentication import Request, require_admin
from treadle.catalogue import stock
from treadle.catalogue.actions import can_delete
from treadle.catalogue.handles import loaded_models
from treadle.catalogue.model_tests import latest_tests
from treadle.catalogue.models import CatalogueModel


def catalogue(request: Request) -> HttpResponse:
    require_admin(request.user)
    loaded = {status["weights"]: status["facts"] for status in loaded_models()}
    models = CatalogueModel.objects.select_related("download", "stand_in").order_by("-kind", "id")
    tests = latest_tests(request.user)
    rows = [
        {
            "model": model,
            "test": tests.get(model.pk),
            "on_disk": model.weights.on_disk(),
            "can_delete": can_delete(model),
            "expected": stock.LANGUAGE.get(model.weights),
            "facts": loaded.get(model.weights),
        }
        if model.is_local
        else {"model": model, "test": tests.get(model.pk)}
        for model in models
    ]
    kinds = [choice for choice in CatalogueModel.Kind.choices if choice[0] != CatalogueModel.Kind.CHAT]
    return render(
        request, "catalogue/catalogue.html", {"rows": rows, "kinds": kinds, "cap_mb": config.model_memory_mb()}
    )
