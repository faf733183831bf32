"""Who may see and change a classifier. Pages, the API and sockets all use these checks."""

from uuid import UUID

from treadle.sdk.live import Topic
from treadle.sdk.people import User, Visitor
from treadle.sdk.projects import Role, item_for
from treadle_quotes.models import Classifier


def classifier_for(user: Visitor, classifier_id: UUID, role: Role = Role.VIEWER) -> Classifier:
    return item_for(user, Classifier.objects.select_related("model"), classifier_id, role)


def may_remove(user: User, classifier: Classifier) -> bool:
    """Whoever made a classifier can delete it or its quotes, and so can the project's owners."""
    project = classifier.project
    return project.editable and (classifier.created_by_id == user.pk or project.role == Role.OWNER)


def editable_for(user: User, classifier_id: UUID) -> Classifier:
    return classifier_for(user, classifier_id, Role.EDITOR)


def removable_for(user: User, classifier_id: UUID) -> Classifier:
    classifier = classifier_for(user, classifier_id, Role.EDITOR)
    return classifier if may_remove(user, classifier) else classifier_for(user, classifier_id, Role.OWNER)


classifier_topic = Topic(
    "classifier", lambda user, key: classifier_for(user, UUID(key)), presence=True, events={"changed": None}
)
