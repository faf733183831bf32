from typing import Any
from uuid import UUID

from ninja import File, Form, Query, Router, UploadedFile

from treadle.sdk import compute
from treadle.sdk.jobs import once
from treadle.sdk.people import Request
from treadle.sdk.projects import Role, project_for
from treadle_quotes.access import classifier_for, editable_for
from treadle_quotes.labels.changes import labels_of
from treadle_quotes.labels.quotes import page_of
from treadle_quotes.labels.schemas import Filter, Quotes
from treadle_quotes.readers.intake import inspect_quotes, preview_quotes, read_quotes
from treadle_quotes.readers.previews import Preview
from treadle_quotes.schemas import CLASSIFIER, PROJECT, Reading, files_of, title_of
from treadle_quotes.uploads import additions, schemas

router = Router()


@router.post(f"{PROJECT}/preview", response=Preview)
def preview_file(request: Request, project_id: UUID, file: File[list[UploadedFile]], how: Form[Reading]) -> Any:
    """How one or more files would be read. Nothing is stored."""
    project_for(request.user, project_id, Role.EDITOR, "quotes")
    return compute.parse(preview_quotes, files_of(file), how.choices())


@router.post(f"{CLASSIFIER}/preview", response=schemas.AdditionPreview)
def preview_more(request: Request, classifier_id: UUID, file: File[list[UploadedFile]], how: Form[Reading]) -> Any:
    classifier = editable_for(request.user, classifier_id)
    intake = compute.parse(inspect_quotes, files_of(file), how.choices(), list(labels_of(classifier)))
    overlap = additions.overlap_of(classifier, intake)
    return schemas.AdditionPreview(**vars(intake.preview), already=overlap.already, differing=overlap.differing)


# It is here because Django Ninja needs all the methods of one path in one router.
@router.get(f"{CLASSIFIER}/quotes", response=Quotes)
def list_quotes(request: Request, classifier_id: UUID, wanted: Query[Filter]) -> Any:
    """Fifty at a time."""
    return page_of(classifier_for(request.user, classifier_id), wanted)


@router.post(f"{CLASSIFIER}/quotes", response=schemas.Added)
def add_quotes(
    request: Request, classifier_id: UUID, file: File[list[UploadedFile]], how: Form[schemas.Addition]
) -> Any:
    classifier, files = editable_for(request.user, classifier_id), files_of(file)
    intake = compute.parse(read_quotes, files, how.choices(), list(labels_of(classifier)))
    return once(request, lambda: additions.add_upload(classifier, request.user, title_of(files), intake, how.existing))


@router.get(f"{CLASSIFIER}/uploads", response=list[schemas.UploadOut])
def list_uploads(request: Request, classifier_id: UUID) -> Any:
    """The newest twenty additions."""
    return additions.recent_uploads(classifier_for(request.user, classifier_id), request.user)


@router.delete(f"{CLASSIFIER}/uploads/{{int:upload_id}}")
def undo_upload(request: Request, classifier_id: UUID, upload_id: int) -> None:
    """Delete the quotes that it added, and restore the labels that it changed."""
    additions.undo_upload(editable_for(request.user, classifier_id), request.user, upload_id)
