"""Classifying a whole file."""

import json
from uuid import UUID, uuid4

from django.core.files.base import ContentFile
from django.http import HttpResponse

from treadle.sdk import compute
from treadle.sdk.downloads import csv_download
from treadle.sdk.errors import Refused
from treadle.sdk.jobs import JobKind, Run, enqueue
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_quotes.answers.questions import contents, ready
from treadle_quotes.classifiers.locks import GONE, changing, current
from treadle_quotes.models import Batch, Classifier
from treadle_quotes.versions.methods import WORK

KEPT = 20


def start_batch(classifier: Classifier, user: User, name: str, content: bytes, column: str | None) -> UUID:
    ready(classifier)
    with changing(classifier.pk) as now:
        batch = Batch(classifier=now, name=name[:100])
        batch.job = enqueue(batch_job, {"batch": batch.pk, "column": column}, user=user, project=now.project)
        batch.file.save(str(uuid4()), ContentFile(content))
        for old in now.batches.all()[KEPT:]:
            old.delete()
    return batch.pk


def _classify(run: Run) -> None:
    batch = Batch.objects.filter(pk=run.arguments["batch"]).first()
    if not batch:
        raise Refused(GONE)
    if batch.done:
        return
    classifier, upload = current(batch.classifier_id), str(batch.file.name)
    with batch.file.open("rb") as file:
        content = file.read()
    run.report(None, "Reading the file")
    rows: list[list[object]] = []
    for done, more in compute.stream(f"{WORK}:fill", contents(ready(classifier)), content, run.arguments["column"]):
        rows += more
        run.report(done, "Classifying")
    with run.saving(), changing(classifier.pk):
        batch.done = True
        batch.file.save(f"{uuid4()}.json", ContentFile(json.dumps(rows).encode()))
        record_usage(run.job.user, "quotes", "classify", project=classifier.project, amount=len(rows) - 1)
    batch.file.storage.delete(upload)


def answers_of(batch: Batch) -> HttpResponse:
    if not batch.done:
        raise Refused("The file has not been classified yet.", 409)
    with batch.file.open("rb") as file:
        header, *rows = json.load(file)
    return csv_download(f"{batch.name} classified", header, rows)


batch_job = JobKind("quotes.batch", _classify, seconds=2 * 60 * 60)
