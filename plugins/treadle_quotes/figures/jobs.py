"""The background job that draws the map of the version in use, measures that version, and compares methods."""

from dataclasses import asdict
from datetime import timedelta

from django.utils import timezone

from treadle.sdk import compute
from treadle.sdk.catalogue import fetch_model
from treadle.sdk.jobs import Again, JobKind, Run, cancel, enqueue
from treadle.sdk.people import User
from treadle_quotes.answers.questions import file_of
from treadle_quotes.classifiers.locks import is_running, load_classifier, locked
from treadle_quotes.models import Classifier, Study, Verdict, Version
from treadle_quotes.science.records import Method
from treadle_quotes.versions.methods import TASKS, method_with, model_for

RETRY_SECONDS = 20
"""How long it waits if a newer version arrived while it worked."""


def start_study(classifier: Classifier, user: User | None, seconds: float = 0) -> None:
    """Queue the job, unless it is already running. Call it within `locked`."""
    Study.objects.get_or_create(classifier=classifier)
    if not is_running(classifier.studying):
        classifier.studying = enqueue(
            study_job,
            {"classifier": classifier.pk},
            user=user,
            project=classifier.project,
            due_at=timezone.now() + timedelta(seconds=seconds),
        )


def clear_study(classifier: Classifier) -> None:
    """Drop the map and figures of a classifier that has no version in use. Call it within `locked`."""
    if classifier.studying:
        cancel(classifier.studying)
    classifier.studying = None
    Study.objects.filter(classifier=classifier).delete()
    Verdict.objects.filter(quote__classifier=classifier).delete()


def _study(run: Run) -> Again | None:
    with run.saving(), locked(run.arguments["classifier"]) as classifier:
        version, study = classifier.in_use(), Study.objects.get(classifier=classifier)
        parts = [(study.places_of, _draw), (study.report_of, _measure), (study.comparison_of, _compare)]
        stale = [part for part in parts if version and part[0] != version.number]
        if not (version and stale):
            classifier.studying = None
            return None
    if is_running(classifier.training):
        return Again(2)
    min(stale, key=lambda part: part[0])[1](run, version)
    return Again(0 if load_classifier(classifier.pk).in_use() == version else RETRY_SECONDS)


def _measure(run: Run, version: Version) -> None:
    run.report(None, "Measuring on held-out quotes")
    report, judged = compute.run(f"{TASKS}:measure", file_of(version))
    with run.saving(), locked(version.classifier_id) as classifier:
        Study.objects.filter(classifier=classifier).update(report=report and asdict(report), report_of=version.number)
        Version.objects.filter(pk=version.pk).update(accuracy=report and report.accuracy.value)
        Verdict.objects.filter(quote__classifier=classifier).delete()
        remaining = set(classifier.quotes.values_list("pk", flat=True))
        Verdict.objects.bulk_create((Verdict(**vars(each)) for each in judged if each.quote_id in remaining), 2000)


def _draw(run: Run, version: Version) -> None:
    run.report(None, "Drawing the map")
    places = compute.run(f"{TASKS}:draw", file_of(version))
    with run.saving(), locked(version.classifier_id) as classifier:
        Study.objects.filter(classifier=classifier).update(places=places, places_of=version.number)


def _compare(run: Run, version: Version) -> None:
    other = model_for("essay" if Method(**version.method).name == "auto" else "auto")
    fetch_model(other, run.report)
    run.report(None, "Comparing methods")
    comparison = compute.run(f"{TASKS}:compare", file_of(version), method_with(other))
    with run.saving(), locked(version.classifier_id) as classifier:
        studies = Study.objects.filter(classifier=classifier)
        studies.update(comparison=comparison and asdict(comparison), comparison_of=version.number)


study_job = JobKind("quotes.study", _study, seconds=4 * 60 * 60)
