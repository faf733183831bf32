"""Labelling quotes, renaming labels and deleting quotes."""

from collections.abc import Collection

from django.db.models import Count
from django.shortcuts import get_object_or_404

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import log_activity, record_usage
from treadle_quotes.classifiers.locks import locked
from treadle_quotes.labels.schemas import Relabelling, Renaming
from treadle_quotes.models import Classifier
from treadle_quotes.readers.limits import label_problem
from treadle_quotes.science.texts import folded
from treadle_quotes.versions.jobs import schedule_training

NONE_LEFT = "That would leave no quotes. Delete the classifier instead."


def labels_of(classifier: Classifier) -> dict[str, int]:
    """The number of quotes with each label, the commonest first. The unlabelled are under ""."""
    return dict(classifier.quotes.values_list("label").annotate(rows=Count("pk")).order_by("-rows", "label"))


def present_name(classifier: Classifier, label: str, known: Collection[str]) -> str:
    """The name for a label that may come from an old page or version. Blank if that label has been deleted."""
    if (label := _spelling(label, known)) in known:
        return label
    renamed_at = [when for when, old, _ in classifier.renames if old == label]
    return classifier.name_now(label, renamed_at[-1]) if renamed_at else label


def relabel(classifier: Classifier, user: User, change: Relabelling) -> str:
    """Give some quotes a label, and return it as this classifier spells it.

    With `change.was`, someone else's newer label is not overwritten.
    """
    with locked(classifier.pk) as now:
        known = labels_of(now)
        label = _spelling(change.label, known) if change.create else present_name(now, change.label, known)
        if change.label.strip() and not label:
            raise Refused(f"The label “{change.label}” has been deleted.", 409)
        if problem := label_problem({*known, label}):
            raise Refused(problem)
        quotes = now.quotes.filter(pk__in=change.quotes)
        if quotes.count() != len(set(change.quotes)):
            raise Refused("Some of those quotes have been deleted, or are not in this classifier.", 404)
        if change.was is not None:
            expected = [label, present_name(now, change.was, known)]
            if taken := quotes.exclude(label__in=expected).first():
                raise Refused(f"{taken.labelled_by or 'Someone'} has just labelled that “{taken.label}”.", 409)
        changed = quotes.exclude(label=label).exists()
        quotes.update(label=label, labelled_by=user)
        if changed:
            schedule_training(now, user)
        record_usage(user, "quotes", "label", project=now.project, amount=len(change.quotes))
    return label


def rename_label(classifier: Classifier, user: User, change: Renaming) -> str:
    """Rename a label, or merge it into an existing one. Returns the new name as this classifier spells it."""
    with locked(classifier.pk) as now:
        others = labels_of(now)
        if not (change.label and others.pop(change.label, 0)):
            raise Refused(f"No quote has the label “{change.label}”.", 404)
        to = _spelling(change.to, others)
        if to in others and not change.merge:
            raise Refused(f"That merges “{change.label}” into “{to}”. They cannot be told apart afterwards.", 409)
        count = now.quotes.filter(label=change.label).update(label=to)
        now.renames.append([now.revision, change.label, to])
        schedule_training(now, user, afresh=True)
        record_usage(user, "quotes", "rename", project=now.project, amount=count)
    return to


def remove_label(classifier: Classifier, user: User, label: str) -> int:
    """Delete all the quotes with one label. Versions that were kept still hold them."""
    with locked(classifier.pk) as now:
        counts = labels_of(now)
        if not (count := counts.pop(label, 0)):
            raise Refused(f"No quote has the label “{label}”.", 404)
        if not counts:
            raise Refused(NONE_LEFT, 409)
        now.quotes.filter(label=label).only("pk").delete()
        if label:
            now.renames.append([now.revision, label, ""])
        schedule_training(now, user, afresh=True)
        log_activity(now.project, user, f"removed {count:,} of the quotes in “{now.title}”", now.get_absolute_url())
    return count


def delete_quote(classifier: Classifier, user: User, quote_id: int) -> None:
    with locked(classifier.pk) as now:
        get_object_or_404(now.quotes, pk=quote_id).delete()
        if not now.quotes.exists():
            raise Refused(NONE_LEFT, 409)
        schedule_training(now, user)


def _spelling(label: str, known: Collection[str]) -> str:
    return label if label in known else next((each for each in known if folded(each) == folded(label)), label.strip())
