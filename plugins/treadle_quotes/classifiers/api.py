from typing import Any
from uuid import UUID

from django.shortcuts import get_object_or_404
from ninja import File, Form, Router, UploadedFile

from treadle.sdk import compute
from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_quotes.access import classifier_for, editable_for, removable_for
from treadle_quotes.classifiers import lifecycle, schemas, summary
from treadle_quotes.models import Classifier
from treadle_quotes.readers.intake import read_quotes
from treadle_quotes.schemas import CLASSIFIER, PROJECT, files_of, title_of

router = Router()


@router.get(f"{PROJECT}/classifiers", response=list[schemas.Listed])
def list_classifiers(request: Request, project_id: UUID) -> Any:
    return lifecycle.classifiers_in(project_for(request.user, project_id, plugin="quotes"))


@router.post(f"{PROJECT}/classifiers", response=schemas.Listed)
def create_classifier(
    request: Request, project_id: UUID, file: File[list[UploadedFile]], how: Form[schemas.NewClassifier]
) -> Classifier:
    """Store the quotes in one or more files, and start training."""
    project, files = project_for(request.user, project_id, Role.EDITOR, "quotes"), files_of(file)
    title, intake = how.title.strip() or title_of(files), compute.parse(read_quotes, files, how.choices())
    made = once(request, lambda: lifecycle.create(project, request.user, title, intake).pk)
    return get_object_or_404(Classifier, pk=made)


@router.post(f"{PROJECT}/examples", response=schemas.Listed)
def create_example(request: Request, project_id: UUID, body: schemas.Example) -> Classifier:
    project = project_for(request.user, project_id, Role.EDITOR, "quotes")
    title, intake = lifecycle.EXAMPLES[body.name], lifecycle.example(body.name)
    return get_object_or_404(
        Classifier, pk=once(request, lambda: lifecycle.create(project, request.user, title, intake).pk)
    )


@router.get(CLASSIFIER, response=schemas.ClassifierOut)
def get_classifier(request: Request, classifier_id: UUID) -> Any:
    """It can answer once `in_use` is set. The topic `classifier:ID` tells of each change."""
    return summary.state_of(classifier_for(request.user, classifier_id), request.user)


@router.patch(CLASSIFIER)
def rename_classifier(request: Request, classifier_id: UUID, body: schemas.Title) -> None:
    lifecycle.rename(editable_for(request.user, classifier_id), body.title, body.revision)


@router.delete(CLASSIFIER)
def delete_classifier(request: Request, classifier_id: UUID) -> None:
    """Whoever made a classifier can delete it, and so can the project's owners."""
    lifecycle.delete(removable_for(request.user, classifier_id), request.user)
