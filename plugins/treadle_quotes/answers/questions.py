"""Asking a classifier. Callers check access, so these serve members, guests and other plugins alike."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from treadle.sdk import compute
from treadle.sdk.errors import Refused
from treadle.sdk.people import Visitor
from treadle.sdk.projects import record_usage
from treadle_quotes.models import Classifier, Version
from treadle_quotes.science.records import Answer, Guess, Odds
from treadle_quotes.versions.methods import TASKS

AT_ONCE = 25
"""The texts in one call to the answering process. It is small, because other people share that process."""


def ask(classifier: Classifier, user: Visitor, text: str) -> Answer:
    """Classify a text, with reasons. Keep the answer's `nearest` from strangers, since it holds stored quotes."""
    if not text.strip():
        raise Refused("Type a quote first.")
    version = version_in_use(classifier)
    answer: Answer = _call("answer", version, text, classifier.places())
    record_usage(user, "quotes", "ask", project=classifier.project, amount=1)
    # The version may be older than the latest changes to the quotes.
    labels = dict(classifier.quotes.filter(pk__in=[each.id for each in answer.nearest]).values_list("pk", "label"))
    nearest = [replace(each, label=labels[each.id]) for each in answer.nearest if labels.get(each.id)]
    odds = _merged(answer.odds, names_now(classifier, version))
    return replace(answer, label=odds[0].label, confidence=odds[0].probability, odds=odds, nearest=nearest)


def classify(classifier: Classifier, user: Visitor, texts: Sequence[str]) -> list[Guess]:
    version = version_in_use(classifier)
    guesses, names = _each("guess", version, texts), names_now(classifier, version)
    record_usage(user, "quotes", "classify", project=classifier.project, amount=len(texts))
    return [replace(guess, label=names.get(guess.label, guess.label)) for guess in guesses]


def suggest(classifier: Classifier, version: Version, text: str) -> list[Odds]:
    """The likeliest labels, without those that have been deleted."""
    [odds] = _call("suggest", version, [text])
    remaining = [each for each in odds if classifier.name_now(each.label, version.revision)]
    return _merged(remaining, names_now(classifier, version))


def sounds_like(version: Version, label: str, texts: Sequence[str]) -> list[float]:
    return _each("sounds_like", version, texts, label)


def names_now(classifier: Classifier, version: Version) -> dict[str, str]:
    """The present names of the version's labels that have been renamed or merged since it was trained."""
    renamed = {old for when, old, _ in classifier.renames if when >= version.revision}
    return {label: name for label in renamed if (name := classifier.name_now(label, version.revision))}


def _merged(odds: list[Odds], names: dict[str, str]) -> list[Odds]:
    sums: dict[str, float] = defaultdict(float)
    for each in odds:
        sums[names.get(each.label, each.label)] += each.probability
    return sorted((Odds(*each) for each in sums.items()), key=lambda each: -each.probability)


def warm(classifier: Classifier) -> None:
    """Load the version in use, so that the first question does not wait for that."""
    _call("guess", version_in_use(classifier), ["Ready?"])


def version_in_use(classifier: Classifier) -> Version:
    if version := classifier.in_use():
        return version
    raise Refused("The classifier has not been trained yet. It needs quotes with two different labels.", 409)


def file_of(version: Version) -> bytes:
    with version.file.open("rb") as file:
        return bytes(file.read())


def _each(question: str, version: Version, texts: Sequence[str], *args: Any) -> list[Any]:
    chunks = (list(texts[at : at + AT_ONCE]) for at in range(0, len(texts), AT_ONCE))
    return [result for chunk in chunks for result in _call(question, version, chunk, *args)]


def _call(question: str, version: Version, *args: Any) -> Any:
    """Call the answering process. It keeps recent versions loaded, so a version's file is sent only if it asks."""
    result = compute.ask(f"{TASKS}:query", version.file.name, None, question, *args)
    if result is None:
        result = compute.ask(f"{TASKS}:query", version.file.name, file_of(version), question, *args)
    return result
