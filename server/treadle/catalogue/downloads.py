"""Fetching a model's files, with progress in the terminal and on the page."""

import sys
from collections.abc import Callable

from django.db import transaction

from treadle.accounts.models import User
from treadle.catalogue.models import CatalogueModel
from treadle.jobs.kinds import JobKind
from treadle.jobs.models import Job
from treadle.jobs.queue import enqueue
from treadle.jobs.runs import Run
from treadle.live.topics import Topic
from treadle.subprocesses.child import Child

models_topic = Topic("models", lambda user, key: user.is_authenticated)

_fetcher = Child("download")


def fetch_model(model: CatalogueModel, report: Callable[[float | None, str], None]) -> None:
    """See that a model's files are on disk. A job passes `run.report`, and so shows the download."""
    if not (model.is_local or model.estimates) or model.weights.on_disk():
        return
    report(None, f"Fetching {model}")
    for done, total in _fetcher.stream("treadle.backends.engine.files:fetching", model.weights):
        report(done / total, f"Fetching {model}: {done >> 20:,} of {total >> 20:,} MB")


def _download(run: Run) -> None:
    model = CatalogueModel.objects.get(pk=run.arguments["model"])
    shown = -1

    def report(progress: float | None, message: str) -> None:
        nonlocal shown
        run.report(progress, message)
        if (tenth := int((progress or 0) * 10)) > shown:
            shown = tenth
            print(message, file=sys.stderr)

    fetch_model(model, report)
    if model.kind == CatalogueModel.Kind.LANGUAGE:
        run.report(None, f"Loading {model}")
        model.open().facts()
    if shown >= 0:
        print(f"{model} is ready.", file=sys.stderr)


def _failed(job: Job) -> None:
    if job.message:
        print(job.message, file=sys.stderr)


download = JobKind("inference.download", _download, seconds=24 * 60 * 60, abandon=_failed, retryable=True)


@transaction.atomic
def start_download(model: CatalogueModel, user: User | None) -> Job:
    """Fetch a model and load it once, which shows that it works."""
    model = CatalogueModel.objects.select_for_update().get(pk=model.pk)
    if not model.download or model.download.state not in Job.OPEN:
        model.download = enqueue(download, {"model": model.pk}, user=user, topic=models_topic.name("all"))
        model.save(update_fields=["download"])
    return model.download
