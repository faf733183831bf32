"""A classifier as a public page."""

from dataclasses import asdict, replace
from typing import Any
from uuid import UUID

from treadle.sdk.demos import Publishable, publishables
from treadle.sdk.people import Visitor
from treadle.sdk.projects import Project
from treadle_quotes.answers import questions
from treadle_quotes.classifiers.locks import is_running, load_classifier
from treadle_quotes.models import Classifier


def _titles(project: Project) -> dict[UUID, str]:
    return dict(Classifier.objects.filter(project=project).order_by("-created_at").values_list("pk", "title"))


def _answer(classifier_id: UUID, visitor: Visitor, text: str) -> dict[str, Any]:
    """Answer a stranger. The nearest quotes would reveal the data, so only the bots' example classifiers show them."""
    classifier = load_classifier(classifier_id)
    answer = questions.ask(classifier, visitor, text)
    is_example = classifier.created_by is not None and classifier.created_by.is_bot
    return asdict(replace(answer, nearest=answer.nearest if is_example else [], place=None))


def _context(project: Project, classifier_id: UUID) -> dict[str, Any]:
    classifier = load_classifier(classifier_id)
    return {"version": classifier.in_use(), "training": is_running(classifier.training)}


CLASSIFIER = Publishable(
    key="quotes.classifier",
    noun="classifier",
    shows="Strangers can ask it about their own lines. They see its title and labels, and none of its quotes.",
    titles=_titles,
    template="quotes/public.html",
    context=_context,
    answer=_answer,
)
classifier = publishables.offer(CLASSIFIER)
