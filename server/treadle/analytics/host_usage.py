"""Records the host's own actions, which the layers below announce by signals."""

from typing import Any

from django.dispatch import receiver

from treadle.accounts.models import User
from treadle.analytics.usage import record_usage
from treadle.catalogue.spending import money_spent
from treadle.projects.models import Project
from treadle.projects.signals import project_created, project_deleting


@receiver(project_created)
def _created(project: Project, user: User, **signal: Any) -> None:
    record_usage(user, "projects", "create", project=project)


@receiver(project_deleting)
def _deleted(user: User, **signal: Any) -> None:
    record_usage(user, "projects", "delete")


@receiver(money_spent)
def _spent(user: User | None, model: str, dollars: float, **signal: Any) -> None:
    record_usage(user, "models", "spend", model=model, amount=dollars)
