from typing import Any
from uuid import UUID

from django.http import HttpResponse
from ninja import Router

from treadle.sdk.downloads import TableFormat
from treadle.sdk.people import Request
from treadle_quotes.access import classifier_for, editable_for, removable_for
from treadle_quotes.labels import changes, queue, quotes, schemas
from treadle_quotes.schemas import CLASSIFIER

router = Router()


@router.delete(f"{CLASSIFIER}/quotes/{{int:quote_id}}")
def delete_quote(request: Request, classifier_id: UUID, quote_id: int) -> None:
    """Delete a quote. Only the classifier's maker and the project's owners may."""
    changes.delete_quote(removable_for(request.user, classifier_id), request.user, quote_id)


@router.get(f"{CLASSIFIER}/export")
def export_quotes(request: Request, classifier_id: UUID, to: TableFormat = "csv") -> HttpResponse:
    return quotes.export(classifier_for(request.user, classifier_id), to)


@router.put(f"{CLASSIFIER}/labels", response=schemas.Label)
def relabel(request: Request, classifier_id: UUID, body: schemas.Relabelling) -> Any:
    """Set labels, and train a new version. A label's former name stands for its present one."""
    return {"label": changes.relabel(editable_for(request.user, classifier_id), request.user, body)}


@router.post(f"{CLASSIFIER}/labels/rename", response=schemas.Label)
def rename_label(request: Request, classifier_id: UUID, body: schemas.Renaming) -> Any:
    """Rename a label. Renaming it to an existing label merges the two."""
    return {"label": changes.rename_label(editable_for(request.user, classifier_id), request.user, body)}


@router.post(f"{CLASSIFIER}/labels/remove", response=schemas.Removed)
def remove_label(request: Request, classifier_id: UUID, body: schemas.Label) -> Any:
    """Delete all the quotes with a label. Only the classifier's maker and the project's owners may."""
    return {"removed": changes.remove_label(removable_for(request.user, classifier_id), request.user, body.label)}


@router.post(f"{CLASSIFIER}/queue", response=queue.QueuedQuote | None)
def next_quote(request: Request, classifier_id: UUID, body: schemas.Skipped) -> Any:
    """The next quote to label, or null. For two minutes, teammates are given others."""
    return queue.next_quote(editable_for(request.user, classifier_id), request.user, body.skip)
