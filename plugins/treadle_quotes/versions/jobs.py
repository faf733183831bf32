"""The job that keeps a classifier's newest version up to date with its quotes."""

from dataclasses import asdict
from uuid import uuid4

from django.core.files.base import ContentFile
from django.db.models import Max

from treadle.sdk import compute
from treadle.sdk.catalogue import fetch_model
from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Again, JobKind, Run, enqueue
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_quotes.answers.questions import warm
from treadle_quotes.classifiers.locks import changing, current, under_way
from treadle_quotes.figures.jobs import start_study
from treadle_quotes.models import Classifier, Version
from treadle_quotes.science.records import Method, Recipe, Trained
from treadle_quotes.versions.methods import WORK, method_of
from treadle_quotes.versions.shards import embed_slice, embedded

QUIET_SECONDS = 20
"""While people label, the figures and the map wait this long."""


def follow(classifier: Classifier, user: User | None, afresh: bool = False) -> None:
    """See that a version follows the change being made. Call it within `changing`."""
    classifier.revision += 1
    classifier.afresh |= afresh
    if not under_way(classifier.training):
        classifier.training = None
        if classifier.quotes.exclude(label="").values("label").distinct()[:2].count() == 2:
            arguments = {"classifier": classifier.pk}
            classifier.training = enqueue(train_job, arguments, user=user, project=classifier.project)


def _train(run: Run) -> Again | None:
    classifier = current(run.arguments["classifier"])
    method, newest = method_of(classifier), classifier.versions.defer("queue").first()
    fetch_model(classifier.model, run.report)
    if not embed_slice(run, classifier, method):
        return Again()
    earlier = Recipe(**newest.recipe) if newest and not classifier.afresh else None
    run.report(None, "Training")
    steps = compute.stream(f"{WORK}:train", method, *embedded(classifier, method), earlier)
    trained = compute.finish(steps, lambda step: run.report(*step))
    version = _version(classifier, method, trained)
    try:
        with run.saving(), changing(classifier.pk) as now:
            behind = now.revision != classifier.revision
            _add(now, version, run.job.user)
            if not behind:
                now.training, now.afresh = None, False
    except BaseException:
        version.file.delete(save=False)
        raise
    warm(now)
    return Again() if behind else None


def _version(classifier: Classifier, method: Method, trained: Trained) -> Version:
    version = Version(
        classifier=classifier,
        method=asdict(method),
        recipe=asdict(trained.recipe),
        labels=trained.labels,
        rows=trained.rows,
        queue=trained.queue,
        kept=classifier.afresh,
    )
    version.file.save(f"{uuid4()}.safetensors", ContentFile(trained.file), save=False)
    return version


def _add(classifier: Classifier, version: Version, user: User | None) -> None:
    newest = classifier.versions.aggregate(number=Max("number", default=0))["number"]
    version.number = newest + 1
    version.save()
    # The one before stays, for whoever is reading it just now.
    classifier.versions.filter(kept=False, number__lt=newest).delete()
    start_study(classifier, user, 0 if version.kept else QUIET_SECONDS)
    record_usage(user, "quotes", "train", project=classifier.project, model=classifier.model.name, amount=version.rows)


def retrain(classifier: Classifier, user: User) -> None:
    with changing(classifier.pk) as now:
        follow(now, user, afresh=True)
        if not now.training:
            raise Refused("A classifier needs quotes with at least two different labels. Label some first.", 409)


train_job = JobKind("quotes.train", _train, seconds=2 * 60 * 60)
