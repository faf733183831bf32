"""Making, filling, changing and deleting classifiers."""

from importlib.resources import files
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet, Sum
from django.db.models.functions import Length
from django.shortcuts import get_object_or_404

from treadle.sdk import compute
from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.errors import Refused
from treadle.sdk.jobs import cancel
from treadle.sdk.live import recheck_access
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity, record_usage
from treadle_quotes.classifiers.locks import changing
from treadle_quotes.figures.jobs import start_study
from treadle_quotes.labels.changes import labels_of
from treadle_quotes.models import Classifier, Quote
from treadle_quotes.readers.intake import MOST_CHARACTERS, Choices, Intake, label_problem, take_in
from treadle_quotes.readers.tables import MOST_ROWS
from treadle_quotes.versions.jobs import follow
from treadle_quotes.versions.methods import model_for

EXAMPLES = {"othello_speakers": "Who said it in Othello?", "shakespeare_plays": "Which play is it from?"}
QUICK_BYTES = 2**20


def classifiers_in(project: Project) -> QuerySet[Classifier, Any]:
    return (
        Classifier.objects.filter(project=project)
        .select_related("created_by")
        .annotate(rows=Count("quotes"))
        .order_by("-created_at")
    )


def reading(reader: Any, content: bytes, *args: Any) -> Any:
    """Read a file outside the server's process. A small one does not wait behind training."""
    return (compute.ask if len(content) < QUICK_BYTES else compute.run)(reader, content, *args)


def example(name: str) -> Intake:
    intake: Intake = reading(take_in, (files("treadle_quotes") / "examples" / f"{name}.csv").read_bytes(), Choices())
    return intake


@transaction.atomic
def create(project: Project, user: User, title: str, intake: Intake) -> Classifier:
    classifier = Classifier.objects.create(project=project, created_by=user, title=title, model=model_for("auto"))
    add_quotes(classifier, user, intake)
    log_activity(project, user, f"made the classifier “{title}”", classifier.get_absolute_url())
    return classifier


def add_quotes(classifier: Classifier, user: User, intake: Intake) -> int:
    with changing(classifier.pk) as now:
        held = now.quotes.aggregate(rows=Count("pk"), characters=Sum(Length("text"), default=0))
        if held["rows"] + len(intake.texts) > MOST_ROWS:
            raise Refused(f"A classifier holds up to {MOST_ROWS:,} quotes, and this one has {held['rows']:,}.", 413)
        if held["characters"] + sum(map(len, intake.texts)) > MOST_CHARACTERS:
            raise Refused(f"A classifier holds up to {MOST_CHARACTERS:,} characters in all.", 413)
        if problem := label_problem({*labels_of(now), *intake.labels}):
            raise Refused(problem)
        rows = zip(intake.texts, intake.labels, strict=True)
        Quote.objects.bulk_create((Quote(classifier_id=now.pk, text=text, label=label) for text, label in rows), 2000)
        follow(now, user, afresh=any(intake.labels))
        record_usage(user, "quotes", "upload", project=now.project, amount=len(intake.texts))
    return len(intake.texts)


def remove_quotes(classifier: Classifier, user: User, label: str) -> int:
    """All those with one label. Versions that were kept still hold them."""
    with changing(classifier.pk) as now:
        counts = labels_of(now)
        if not (count := counts.pop(label, 0)):
            raise Refused(f"No quote has the label “{label}”.", 404)
        if not counts:
            raise Refused("That would leave no quotes. Delete the classifier instead.", 409)
        now.quotes.filter(label=label).only("pk").delete()
        follow(now, user, afresh=True)
        log_activity(now.project, user, f"removed {count:,} of the quotes in “{now.title}”", now.get_absolute_url())
    return count


def rename(classifier: Classifier, title: str) -> None:
    with changing(classifier.pk) as now:
        now.title = title


def set_method(classifier: Classifier, user: User, model: CatalogueModel, layer: int, pooling: str) -> None:
    with changing(classifier.pk) as now:
        now.model, now.layer, now.pooling = model, layer, pooling
        follow(now, user, afresh=True)


def pin(classifier: Classifier, user: User, number: int | None) -> None:
    """Have one version answer from now on or, with None, always the newest."""
    with changing(classifier.pk) as now:
        if number:
            version = get_object_or_404(now.versions, number=number)
            version.kept = True
            version.save(update_fields=["kept"])
        now.pinned = number
        start_study(now, user)


def delete_version(classifier: Classifier, number: int) -> None:
    with changing(classifier.pk) as now:
        version = get_object_or_404(now.versions, number=number)
        if version in (now.in_use(), now.versions.first()):
            raise Refused("The newest version and the one in use cannot be deleted.", 409)
        version.delete()


@transaction.atomic
def delete(classifier: Classifier, user: User) -> None:
    for job in filter(None, [classifier.training, classifier.studying, *(b.job for b in classifier.batches.all())]):
        cancel(job)
    log_activity(classifier.project, user, f"deleted the classifier “{classifier.title}”")
    classifier.delete()
    recheck_access()
