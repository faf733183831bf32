"""Making, renaming and deleting classifiers."""

from importlib.resources import files
from typing import Any

from django.db import transaction
from django.db.models import Count, QuerySet

from treadle.sdk import compute
from treadle.sdk.jobs import cancel
from treadle.sdk.live import recheck_access
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity
from treadle.sdk.registries import require_unpinned
from treadle.sdk.revisions import check_revision, revision_of
from treadle_quotes.classifiers.locks import locked
from treadle_quotes.models import Classifier
from treadle_quotes.readers.files import File
from treadle_quotes.readers.intake import Intake, read_quotes
from treadle_quotes.readers.previews import Choices
from treadle_quotes.uploads.additions import store_quotes
from treadle_quotes.versions.jobs import schedule_training
from treadle_quotes.versions.methods import model_for

EXAMPLES = {"othello_speakers": "Who said it in Othello?", "shakespeare_plays": "Which play is it from?"}


def classifiers_in(project: Project) -> QuerySet[Classifier, Any]:
    return (
        Classifier.objects.filter(project=project)
        .select_related("created_by")
        .annotate(rows=Count("quotes"))
        .order_by("-created_at")
    )


def example(name: str) -> Intake:
    content = (files("treadle_quotes") / "examples" / f"{name}.csv").read_bytes()
    intake: Intake = compute.parse(read_quotes, [File(name, content)], Choices())
    return intake


@transaction.atomic
def create(project: Project, user: User, title: str, intake: Intake) -> Classifier:
    classifier = Classifier.objects.create(project=project, created_by=user, title=title, model=model_for("auto"))
    with locked(classifier.pk) as now:
        store_quotes(now, user, list(zip(intake.texts, intake.labels, strict=True)))
        schedule_training(now, user, afresh=True)
    log_activity(project, user, f"made the classifier “{title}”", classifier.get_absolute_url())
    return classifier


def rename(classifier: Classifier, title: str, revision: str | None) -> None:
    with locked(classifier.pk) as now:
        check_revision(revision, revision_of(now.title))
        now.title = title


@transaction.atomic
def delete(classifier: Classifier, user: User) -> None:
    Classifier.objects.select_for_update().filter(pk=classifier.pk).first()
    require_unpinned(classifier.scorer_prefix)
    for job in filter(None, [classifier.training, classifier.studying, *(b.job for b in classifier.batches.all())]):
        cancel(job)
    log_activity(classifier.project, user, f"deleted the classifier “{classifier.title}”")
    classifier.delete()
    recheck_access()
