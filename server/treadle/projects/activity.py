from uuid import UUID

from treadle.accounts.models import User
from treadle.live.topics import Topic
from treadle.projects.access import project_for
from treadle.projects.models import Activity, Project

project_topic = Topic("project", lambda user, key: project_for(user, UUID(key)), events={"activity": None})


def log_activity(project: Project, user: User | None, text: str, url: str = "") -> None:
    """Add to the log that members read. `text` follows the person's name: "started a tree"."""
    Activity.objects.create(project=project, user=user, text=text, url=url)
    project_topic.publish(project.pk, "activity")
