"""Choosing the method, and pinning and deleting versions."""

from django.shortcuts import get_object_or_404

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.registries import require_unpinned
from treadle.sdk.revisions import check_revision
from treadle_quotes.classifiers.locks import locked
from treadle_quotes.figures.jobs import clear_study, start_study
from treadle_quotes.models import Classifier
from treadle_quotes.versions.jobs import schedule_training
from treadle_quotes.versions.methods import method_revision, model_for
from treadle_quotes.versions.schemas import MethodChoice


def set_method(classifier: Classifier, user: User, choice: MethodChoice) -> None:
    model = model_for(choice.name, choice.model)
    with locked(classifier.pk) as now:
        check_revision(choice.revision, method_revision(now))
        now.model, now.layer, now.pooling = model, choice.layer, choice.pooling
        schedule_training(now, user, afresh=True)


def pin(classifier: Classifier, user: User, number: int | None) -> None:
    """Have one version answer from now on or, with None, always the newest."""
    with locked(classifier.pk) as now:
        if number:
            version = get_object_or_404(now.versions, number=number)
            version.kept = True
            version.save(update_fields=["kept"])
        now.pinned = number
        if now.in_use():
            start_study(now, user)
        else:
            clear_study(now)


def delete_version(classifier: Classifier, number: int) -> None:
    with locked(classifier.pk) as now:
        version = get_object_or_404(now.versions, number=number)
        if version in (now.in_use(), now.versions.first()):
            raise Refused("The newest version and the one in use cannot be deleted.", 409)
        require_unpinned(now.scorer_prefix, str(number))
        version.delete()
