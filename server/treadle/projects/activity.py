from treadle.accounts.models import User
from treadle.projects.models import Activity, Project
from treadle.projects.signals import activity_logged


def log_activity(project: Project, user: User | None, text: str, url: str = "") -> None:
    """Add to the log that members read. `text` follows the person's name: "started a tree"."""
    Activity.objects.create(project=project, user=user, text=text, url=url)
    activity_logged.send(Project, project=project)
