"""A classifier's state, as its page shows it."""

from typing import Any

from treadle.sdk.jobs import describe
from treadle.sdk.live import present
from treadle.sdk.people import User
from treadle.sdk.revisions import revision_of
from treadle_quotes.access import classifier_topic, may_remove
from treadle_quotes.labels.changes import labels_of
from treadle_quotes.models import Classifier, Study
from treadle_quotes.versions.methods import method_of, method_revision


def state_of(classifier: Classifier, user: User) -> dict[str, Any]:
    labels, in_use = labels_of(classifier), classifier.in_use()
    study = Study.objects.filter(classifier=classifier).values("places_of", "report_of", "comparison_of").first()
    return {
        "id": classifier.pk,
        "title": classifier.title,
        "title_revision": revision_of(classifier.title),
        "url": classifier.get_absolute_url(),
        "editable": classifier.project.editable,
        "removable": may_remove(user, classifier),
        "method": {
            "name": method_of(classifier).name,
            "model": classifier.model.name,
            "layer": classifier.layer,
            "pooling": classifier.pooling,
            "revision": method_revision(classifier),
        },
        "revision": classifier.revision,
        "unlabelled": labels.pop("", 0),
        "labels": list(labels.items()),
        "in_use": in_use and in_use.number,
        "pinned": classifier.pinned,
        "versions": list(classifier.versions.defer("queue", "labels")),
        "training": classifier.training and describe(classifier.training),
        "studying": classifier.studying and describe(classifier.studying),
        "batches": list(classifier.batches.all()),
        "present": present(classifier_topic.name(classifier.pk)),
        **(study or {}),
    }
