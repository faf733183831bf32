"""Adding quotes to a classifier, and undoing that."""

from collections import defaultdict
from dataclasses import dataclass
from typing import Any

from django.db.models import Count, Sum
from django.db.models.functions import Length
from django.shortcuts import get_object_or_404

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import log_activity, record_usage
from treadle_quotes.access import may_remove
from treadle_quotes.classifiers.locks import locked
from treadle_quotes.labels.changes import NONE_LEFT, labels_of
from treadle_quotes.models import Classifier, Quote, Upload
from treadle_quotes.readers.intake import Intake
from treadle_quotes.readers.limits import MOST_CHARACTERS, MOST_ROWS, label_problem
from treadle_quotes.uploads.schemas import Existing
from treadle_quotes.versions.jobs import schedule_training

LISTED = 20
AT_ONCE = 2000

LabelChange = tuple[int, str, str]
"""A quote's id, the label that it has, and the one to give it."""


@dataclass(frozen=True)
class Overlap:
    """How some rows compare with the quotes that a classifier has."""

    new: list[tuple[str, str]]
    already: int
    changes: list[LabelChange]

    @property
    def differing(self) -> int:
        return len(self.changes)


def overlap_of(classifier: Classifier, intake: Intake) -> Overlap:
    rows = list(zip(intake.texts, intake.labels, strict=True))
    given: dict[str, list[str]] = defaultdict(list)
    for text, label in rows:
        given[text] += [label] if label else []
    stored = [row for row in classifier.quotes.values_list("pk", "text", "label") if row[1] in given]
    held, pairs = {text for _, text, _ in stored}, set(rows)
    new = [(text, label) for text, label in rows if text not in held]
    changes = [(pk, label, given[text][0]) for pk, text, label in stored if given[text] and (text, label) not in pairs]
    return Overlap(new, len(rows) - len(new), changes)


def add_upload(classifier: Classifier, user: User, name: str, intake: Intake, existing: Existing) -> dict[str, Any]:
    with locked(classifier.pk) as now:
        overlap = overlap_of(now, intake)
        rows = list(zip(intake.texts, intake.labels, strict=True)) if existing == "add" else overlap.new
        changes, upload = overlap.changes if existing == "update" else [], None
        if rows or changes:
            upload = now.uploads.create(
                name=name,
                revision=now.revision,
                added=len(rows),
                relabelled=len(changes),
                former_labels=changes,
                created_by=user,
            )
            _change_labels(now, changes)
            store_quotes(now, user, rows, upload)
            schedule_training(now, user, afresh=bool(changes) or any(label for _, label in rows))
    return {"added": len(rows), "already": overlap.already, "relabelled": len(changes), "upload": upload and upload.pk}


def store_quotes(classifier: Classifier, user: User, rows: list[tuple[str, str]], upload: Upload | None = None) -> None:
    """Store texts and their labels, within the classifier's limits. Call it within `locked`."""
    held = classifier.quotes.aggregate(rows=Count("pk"), characters=Sum(Length("text"), default=0))
    if held["rows"] + len(rows) > MOST_ROWS:
        raise Refused(f"A classifier holds up to {MOST_ROWS:,} quotes, and this one has {held['rows']:,}.", 413)
    if held["characters"] + sum(len(text) for text, _ in rows) > MOST_CHARACTERS:
        raise Refused(f"A classifier holds up to {MOST_CHARACTERS:,} characters in all.", 413)
    if problem := label_problem({*labels_of(classifier), *(label for _, label in rows)}):
        raise Refused(problem)
    owners = {"classifier_id": classifier.pk, "upload_id": upload and upload.pk}
    Quote.objects.bulk_create((Quote(text=text, label=label, **owners) for text, label in rows), AT_ONCE)
    record_usage(user, "quotes", "upload", project=classifier.project, amount=len(rows))


def recent_uploads(classifier: Classifier, user: User) -> list[dict[str, Any]]:
    uploads = classifier.uploads.select_related("created_by").defer("former_labels")[:LISTED]
    return [
        vars(upload)
        | {"by": upload.created_by and upload.created_by.username, "undoable": _may_undo(user, classifier, upload)}
        for upload in uploads
    ]


def undo_upload(classifier: Classifier, user: User, upload_id: int) -> None:
    """A label that someone has changed since the upload stays as they left it."""
    with locked(classifier.pk) as now:
        upload = get_object_or_404(now.uploads, pk=upload_id)
        if not _may_undo(user, classifier, upload):
            raise Refused(
                "Only the person who added these quotes, the classifier's maker or an owner can undo it.", 403
            )
        upload.quotes.only("pk").delete()
        if not now.quotes.exists():
            raise Refused(NONE_LEFT, 409)
        labels = {label for _, *both in upload.former_labels for label in both}
        names = {label: now.name_now(label, upload.revision) for label in labels}
        _change_labels(now, [(pk, names[new], names[former]) for pk, former, new in upload.former_labels])
        upload.delete()
        schedule_training(now, user, afresh=True)
        log_activity(now.project, user, f"undid an upload to “{now.title}”", now.get_absolute_url())


def _may_undo(user: User, classifier: Classifier, upload: Upload) -> bool:
    return may_remove(user, classifier) or (classifier.project.editable and upload.created_by_id == user.pk)


def _change_labels(classifier: Classifier, changes: list[LabelChange]) -> None:
    groups: dict[tuple[str, str], list[int]] = defaultdict(list)
    for pk, old, new in changes:
        groups[old, new].append(pk)
    for (old, new), ids in groups.items():
        for at in range(0, len(ids), AT_ONCE):
            classifier.quotes.filter(pk__in=ids[at : at + AT_ONCE], label=old).update(label=new, labelled_by=None)
