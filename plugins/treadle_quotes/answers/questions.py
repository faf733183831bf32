"""Asking a classifier. Callers check access, so these serve members, guests and other plugins alike."""

from collections.abc import Sequence
from typing import Any

from treadle.sdk import compute
from treadle.sdk.errors import Refused
from treadle.sdk.people import Visitor
from treadle.sdk.projects import record_usage
from treadle_quotes.models import Classifier, Version
from treadle_quotes.science.records import Answer, Guess, Odds
from treadle_quotes.versions.methods import WORK

AT_ONCE = 25
"""Texts in one call to the quick process, which others are waiting for."""


def ask(classifier: Classifier, user: Visitor, text: str) -> Answer:
    """The answer quotes the classifier's data, as `nearest`."""
    if not text.strip():
        raise Refused("Type a quote first.")
    answer: Answer = _call("answer", ready(classifier), text, classifier.places())
    record_usage(user, "quotes", "ask", project=classifier.project, amount=1)
    return answer


def classify(classifier: Classifier, user: Visitor, texts: Sequence[str]) -> list[Guess]:
    guesses = _each("guess", ready(classifier), texts)
    record_usage(user, "quotes", "classify", project=classifier.project, amount=len(texts))
    return guesses


def suggest(version: Version, texts: Sequence[str]) -> list[list[Odds]]:
    return _each("suggest", version, texts)


def sounds_like(classifier: Classifier, label: str, texts: Sequence[str]) -> list[float]:
    return _each("sounds_like", ready(classifier), texts, label)


def warm(classifier: Classifier) -> None:
    """Load the version in use, so that the first question does not wait for that."""
    _call("guess", ready(classifier), ["Ready?"])


def ready(classifier: Classifier) -> Version:
    if version := classifier.in_use():
        return version
    raise Refused("The classifier has not been trained yet.", 409)


def contents(version: Version) -> bytes:
    with version.file.open("rb") as file:
        return bytes(file.read())


def _each(question: str, version: Version, texts: Sequence[str], *args: Any) -> list[Any]:
    chunks = (list(texts[at : at + AT_ONCE]) for at in range(0, len(texts), AT_ONCE))
    return [result for chunk in chunks for result in _call(question, version, chunk, *args)]


def _call(question: str, version: Version, *args: Any) -> Any:
    """The quick process keeps recent versions, so the file is sent only when it asks for it."""
    result = compute.ask(f"{WORK}:consult", version.file.name, None, question, *args)
    if result is None:
        result = compute.ask(f"{WORK}:consult", version.file.name, contents(version), question, *args)
    return result
