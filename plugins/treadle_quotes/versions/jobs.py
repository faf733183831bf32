"""The job that keeps a classifier's newest version up to date with its quotes."""

from dataclasses import asdict
from uuid import uuid4

from django.core.files.base import ContentFile
from django.db.models import Max

from treadle.sdk import compute
from treadle.sdk.catalogue import fetch_model
from treadle.sdk.errors import Refused
from treadle.sdk.jobs import Again, JobKind, Run, cancel, enqueue
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle.sdk.registries import pinned_versions
from treadle_quotes.answers.questions import warm
from treadle_quotes.classifiers.locks import is_running, load_classifier, locked
from treadle_quotes.figures.jobs import clear_study, start_study
from treadle_quotes.models import Classifier, Version
from treadle_quotes.science.records import Method, Recipe, Trained
from treadle_quotes.versions.methods import TASKS, method_of
from treadle_quotes.versions.shards import embed_slice, embedded

QUIET_SECONDS = 20
"""While people label, the figures and the map wait this long."""


def schedule_training(classifier: Classifier, user: User | None, afresh: bool = False) -> None:
    """Have a version trained after the change that is being made. Call it within `locked`."""
    classifier.revision += 1
    classifier.afresh |= afresh
    if classifier.quotes.exclude(label="").values("label").distinct()[:2].count() < 2:
        _stop_answering(classifier)
    elif not is_running(classifier.training):
        classifier.training = enqueue(train_job, {"classifier": classifier.pk}, user=user, project=classifier.project)


def _stop_answering(classifier: Classifier) -> None:
    """Stop answering when fewer than two labels are left.

    No new version can be trained, and the earlier ones would answer with labels that are gone.
    """
    if classifier.training:
        cancel(classifier.training)
    classifier.training, classifier.afresh = None, True
    classifier.outdated = classifier.versions.aggregate(number=Max("number", default=0))["number"]
    if not classifier.pinned:
        clear_study(classifier)


def _train(run: Run) -> Again | None:
    classifier = load_classifier(run.arguments["classifier"])
    method, newest = method_of(classifier), classifier.versions.defer("queue").first()
    fetch_model(classifier.model, run.report)
    if not embed_slice(run, classifier, method):
        return Again()
    earlier = Recipe(**newest.recipe) if newest and not classifier.afresh else None
    run.report(None, "Training")
    steps = compute.stream(f"{TASKS}:train", method, *embedded(classifier, method), earlier)
    trained = compute.finish(steps, lambda step: run.report(*step))
    version = _version(classifier, method, trained)
    try:
        with run.saving(), locked(classifier.pk) as now:
            behind = now.revision != classifier.revision
            _add(now, version, run.job.user)
            if not behind:
                now.training, now.afresh = None, False
    except BaseException:
        version.file.delete(save=False)
        raise
    if now.in_use():
        warm(now)
    return Again() if behind else None


def _version(classifier: Classifier, method: Method, trained: Trained) -> Version:
    version = Version(
        classifier=classifier,
        revision=classifier.revision,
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
    # The previous version stays, because a request may be reading it.
    judging = map(int, pinned_versions(classifier.scorer_prefix))
    classifier.versions.filter(kept=False, number__lt=newest).exclude(number__in=list(judging)).delete()
    start_study(classifier, user, 0 if version.kept else QUIET_SECONDS)
    record_usage(user, "quotes", "train", project=classifier.project, model=classifier.model.name, amount=version.rows)


def retrain(classifier: Classifier, user: User) -> None:
    with locked(classifier.pk) as now:
        schedule_training(now, user, afresh=True)
        if not now.training:
            raise Refused("A classifier needs quotes with at least two different labels. Label some first.", 409)


train_job = JobKind("quotes.train", _train, seconds=2 * 60 * 60)
