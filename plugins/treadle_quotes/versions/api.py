from uuid import UUID

from django.http import HttpResponse
from django.shortcuts import get_object_or_404
from ninja import Router

from treadle.sdk.downloads import download
from treadle.sdk.people import Request
from treadle_quotes.access import classifier_for, editable_for
from treadle_quotes.answers import questions
from treadle_quotes.schemas import CLASSIFIER
from treadle_quotes.versions import actions, jobs, schemas

router = Router()


@router.put(f"{CLASSIFIER}/method")
def set_method(request: Request, classifier_id: UUID, body: schemas.MethodChoice) -> None:
    actions.set_method(editable_for(request.user, classifier_id), request.user, body)


@router.post(f"{CLASSIFIER}/versions")
def train(request: Request, classifier_id: UUID) -> None:
    """Train a version afresh, and keep it."""
    jobs.retrain(editable_for(request.user, classifier_id), request.user)


@router.put(f"{CLASSIFIER}/pin")
def pin_version(request: Request, classifier_id: UUID, body: schemas.Pin) -> None:
    actions.pin(editable_for(request.user, classifier_id), request.user, body.version)


@router.get(f"{CLASSIFIER}/versions/{{int:number}}")
def download_version(request: Request, classifier_id: UUID, number: int) -> HttpResponse:
    classifier = classifier_for(request.user, classifier_id)
    content = questions.file_of(get_object_or_404(classifier.versions, number=number))
    return download(content, f"{classifier.title} {number}", "safetensors", "application/octet-stream")


@router.delete(f"{CLASSIFIER}/versions/{{int:number}}")
def delete_version(request: Request, classifier_id: UUID, number: int) -> None:
    actions.delete_version(editable_for(request.user, classifier_id), number)
