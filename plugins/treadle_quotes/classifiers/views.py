from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import render

from treadle.sdk.catalogue import CatalogueModel, offered_models
from treadle.sdk.people import Request
from treadle.sdk.projects import project_for
from treadle_quotes.access import classifier_for
from treadle_quotes.classifiers.lifecycle import EXAMPLES, classifiers_in


def home(request: Request, project_id: UUID) -> HttpResponse:
    project = project_for(request.user, project_id, plugin="quotes")
    context = {"project": project, "classifiers": classifiers_in(project), "examples": EXAMPLES}
    return render(request, "quotes/home.html", context)


def classifier(request: Request, classifier_id: UUID) -> HttpResponse:
    classifier = classifier_for(request.user, classifier_id)
    kinds = {"auto": CatalogueModel.Kind.ENCODER, "essay": CatalogueModel.Kind.LANGUAGE}
    models = {method: [model.name for model in offered_models(kind)] for method, kind in kinds.items()}
    context = {"project": classifier.project, "classifier": classifier, "models": models}
    return render(request, "quotes/classifier.html", context)
