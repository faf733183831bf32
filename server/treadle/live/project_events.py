"""A project's topic, and the signal receivers that update its open sockets."""

from typing import Any
from uuid import UUID

from treadle.accounts.models import User
from treadle.live.events import recheck_access
from treadle.live.topics import Topic
from treadle.projects.access import project_for
from treadle.projects.models import Project

project_topic = Topic("project", lambda user, key: project_for(user, UUID(key)), events={"activity": None})


def announce_activity(project: Project, **signal: Any) -> None:
    project_topic.publish(project.pk, "activity")


def recheck_sockets(user: User | None, **signal: Any) -> None:
    recheck_access(user)
