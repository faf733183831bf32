"""The only way to a classifier, for pages, the API and sockets alike."""

from uuid import UUID

from treadle.sdk.live import Topic
from treadle.sdk.people import Visitor
from treadle.sdk.projects import Role, item_for
from treadle_quotes.models import Classifier


def classifier_for(user: Visitor, classifier_id: UUID, role: Role = Role.VIEWER) -> Classifier:
    return item_for(user, Classifier.objects.select_related("model"), classifier_id, role)


classifier_topic = Topic("classifier", lambda user, key: classifier_for(user, UUID(key)), presence=True)
