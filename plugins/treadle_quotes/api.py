from pathlib import PurePath
from typing import Any
from uuid import UUID

from django.http import HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from ninja import File, Form, Query, Router, UploadedFile

from treadle.sdk.downloads import download
from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_quotes import schemas
from treadle_quotes.access import classifier_for, removable_for
from treadle_quotes.answers import questions
from treadle_quotes.batches import jobs as batches
from treadle_quotes.classifiers import lifecycle, state
from treadle_quotes.labels import changes
from treadle_quotes.models import Classifier, Study
from treadle_quotes.readers.intake import Preview, preview, take_in
from treadle_quotes.readers.tables import MOST_BYTES
from treadle_quotes.science.records import Answer, Guess
from treadle_quotes.versions import jobs as training
from treadle_quotes.versions.methods import model_for

router = Router()
IN_PROJECT = "/projects/{uuid:project_id}"
ONE = "/classifiers/{uuid:classifier_id}"
PAGE = 50


def _content(file: UploadedFile) -> bytes:
    return bytes(file.read(MOST_BYTES + 1))  # Enough for the reader to refuse.


def _name(file: UploadedFile) -> str:
    return PurePath(file.name or "").stem[:100] or "Quotes"


def _editable(request: Request, classifier_id: UUID) -> Classifier:
    return classifier_for(request.user, classifier_id, Role.EDITOR)


@router.get(f"{IN_PROJECT}/classifiers", response=list[schemas.Listed])
def list_classifiers(request: Request, project_id: UUID) -> Any:
    return lifecycle.classifiers_in(project_for(request.user, project_id, plugin="quotes"))


@router.post(f"{IN_PROJECT}/preview", response=Preview)
def preview_file(request: Request, project_id: UUID, file: File[UploadedFile], how: Form[schemas.Reading]) -> Any:
    """How a file would be read. Nothing is stored."""
    project_for(request.user, project_id, Role.EDITOR, "quotes")
    return lifecycle.reading(preview, _content(file), how.choices())


@router.post(f"{IN_PROJECT}/classifiers", response=schemas.Listed)
def create_classifier(
    request: Request, project_id: UUID, file: File[UploadedFile], how: Form[schemas.NewClassifier]
) -> Classifier:
    """Store a file's quotes, and start training."""
    project = project_for(request.user, project_id, Role.EDITOR, "quotes")
    intake = lifecycle.reading(take_in, _content(file), how.choices())
    made = once(request, lambda: lifecycle.create(project, request.user, how.title.strip() or _name(file), intake).pk)
    return get_object_or_404(Classifier, pk=made)


@router.post(f"{IN_PROJECT}/examples", response=schemas.Listed)
def create_example(request: Request, project_id: UUID, body: schemas.Example) -> Classifier:
    project = project_for(request.user, project_id, Role.EDITOR, "quotes")
    title, intake = lifecycle.EXAMPLES[body.name], lifecycle.example(body.name)
    return get_object_or_404(
        Classifier, pk=once(request, lambda: lifecycle.create(project, request.user, title, intake).pk)
    )


@router.get(ONE, response=schemas.State)
def get_classifier(request: Request, classifier_id: UUID) -> Any:
    """It can answer once `in_use` is set. The topic `classifier:ID` tells of each change."""
    return state.state(classifier_for(request.user, classifier_id), request.user)


@router.patch(ONE)
def rename_classifier(request: Request, classifier_id: UUID, body: schemas.Title) -> None:
    lifecycle.rename(_editable(request, classifier_id), body.title)


@router.delete(ONE)
def delete_classifier(request: Request, classifier_id: UUID) -> None:
    """Whoever made a classifier can delete it, and so can the project's owners."""
    lifecycle.delete(removable_for(request.user, classifier_id), request.user)


@router.post(f"{ONE}/ask", response=Answer)
def ask(request: Request, classifier_id: UUID, body: schemas.Question) -> Answer:
    """One quote, with the reasons."""
    return questions.ask(classifier_for(request.user, classifier_id), request.user, body.text)


@router.post(f"{ONE}/classify", response=list[Guess])
def classify(request: Request, classifier_id: UUID, body: schemas.Questions) -> list[Guess]:
    return questions.classify(classifier_for(request.user, classifier_id), request.user, body.texts)


@router.post(f"{ONE}/batches", response=schemas.BatchOut)
def classify_file(
    request: Request, classifier_id: UUID, file: File[UploadedFile], how: Form[schemas.TextColumn]
) -> Any:
    classifier, content = _editable(request, classifier_id), _content(file)
    made = once(request, lambda: batches.start_batch(classifier, request.user, _name(file), content, how.text_column))
    return get_object_or_404(classifier.batches, pk=made)


@router.get(f"{ONE}/batches/{{uuid:batch_id}}")
def download_batch(request: Request, classifier_id: UUID, batch_id: UUID) -> HttpResponse:
    """The file as CSV, with three more columns."""
    return batches.answers_of(get_object_or_404(classifier_for(request.user, classifier_id).batches, pk=batch_id))


@router.get(f"{ONE}/quotes", response=schemas.Quotes)
def list_quotes(request: Request, classifier_id: UUID, wanted: Query[schemas.Filter]) -> Any:
    """Fifty at a time."""
    quotes = state.quotes_matching(classifier_for(request.user, classifier_id), wanted)
    return {"total": quotes.count(), "quotes": list(quotes[wanted.offset : wanted.offset + PAGE])}


@router.post(f"{ONE}/preview", response=Preview)
def preview_more(request: Request, classifier_id: UUID, file: File[UploadedFile], how: Form[schemas.Reading]) -> Any:
    known = list(changes.labels_of(_editable(request, classifier_id)))
    return lifecycle.reading(preview, _content(file), how.choices(), known)


@router.post(f"{ONE}/quotes")
def add_quotes(request: Request, classifier_id: UUID, file: File[UploadedFile], how: Form[schemas.Reading]) -> Any:
    classifier = _editable(request, classifier_id)
    intake = lifecycle.reading(take_in, _content(file), how.choices(), list(changes.labels_of(classifier)))
    return {"added": once(request, lambda: lifecycle.add_quotes(classifier, request.user, intake))}


@router.get(f"{ONE}/export")
def export_quotes(request: Request, classifier_id: UUID) -> HttpResponse:
    return state.export(classifier_for(request.user, classifier_id))


@router.put(f"{ONE}/labels")
def relabel(request: Request, classifier_id: UUID, body: schemas.Relabelling) -> Any:
    """A new version follows by itself."""
    return {
        "label": changes.relabel(_editable(request, classifier_id), request.user, body.quotes, body.label, body.was)
    }


@router.post(f"{ONE}/labels/rename")
def rename_label(request: Request, classifier_id: UUID, body: schemas.Renaming) -> Any:
    """Renaming it to another of the labels merges the two."""
    return {"label": changes.rename_label(_editable(request, classifier_id), request.user, body.label, body.to)}


@router.post(f"{ONE}/labels/remove")
def remove_label(request: Request, classifier_id: UUID, body: schemas.Label) -> Any:
    """Delete all the quotes with a label. It takes the classifier's maker or an owner."""
    return {"removed": lifecycle.remove_quotes(removable_for(request.user, classifier_id), request.user, body.label)}


@router.post(f"{ONE}/queue", response=changes.Dealt | None)
def deal(request: Request, classifier_id: UUID, body: schemas.Skipped) -> Any:
    """The next quote to label, or null. Teammates are dealt others for two minutes."""
    return changes.deal(_editable(request, classifier_id), request.user, body.skip)


@router.get(f"{ONE}/figures", response=schemas.Figures)
def get_figures(request: Request, classifier_id: UUID) -> Any:
    studies = Study.objects.filter(classifier=classifier_for(request.user, classifier_id))
    return studies.values("report", "comparison").first() or {}


@router.get(f"{ONE}/map", response=list[schemas.Point])
def get_map(request: Request, classifier_id: UUID) -> HttpResponse:
    return JsonResponse(state.points(classifier_for(request.user, classifier_id)), safe=False)


@router.get(f"{ONE}/game", response=list[schemas.Round])
def get_game(request: Request, classifier_id: UUID) -> Any:
    return state.game(classifier_for(request.user, classifier_id))


@router.put(f"{ONE}/method")
def set_method(request: Request, classifier_id: UUID, body: schemas.MethodChoice) -> None:
    classifier = _editable(request, classifier_id)
    lifecycle.set_method(classifier, request.user, model_for(body.name, body.model), body.layer, body.pooling)


@router.post(f"{ONE}/versions")
def train(request: Request, classifier_id: UUID) -> None:
    """Train a version afresh, and keep it."""
    training.retrain(_editable(request, classifier_id), request.user)


@router.put(f"{ONE}/pin")
def pin_version(request: Request, classifier_id: UUID, body: schemas.Pin) -> None:
    lifecycle.pin(_editable(request, classifier_id), request.user, body.version)


@router.get(f"{ONE}/versions/{{int:number}}")
def download_version(request: Request, classifier_id: UUID, number: int) -> HttpResponse:
    classifier = classifier_for(request.user, classifier_id)
    content = questions.contents(get_object_or_404(classifier.versions, number=number))
    return download(content, f"{classifier.title} {number}", "safetensors", "application/octet-stream")


@router.delete(f"{ONE}/versions/{{int:number}}")
def delete_version(request: Request, classifier_id: UUID, number: int) -> None:
    lifecycle.delete_version(_editable(request, classifier_id), number)
