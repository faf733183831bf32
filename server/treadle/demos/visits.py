"""What a demo is given when someone starts it."""

from dataclasses import dataclass

from django.db import transaction
from django.http import HttpRequest

from treadle.accounts.models import User
from treadle.demos import hourly_credits
from treadle.demos.house import bot, house
from treadle.demos.models import Sandbox
from treadle.errors import Refused
from treadle.plugins.discovery import installed
from treadle.projects.access import project_for
from treadle.projects.models import Membership, Project, Role


@dataclass(frozen=True)
class Visit:
    request: HttpRequest
    user: User
    """A guest, or someone with an account."""
    plugin: str

    def sandbox(self) -> Project:
        """The visitor's own project."""
        if self.user.kind == User.Kind.PLAYER:
            raise Refused("This demo needs a project, which your account cannot have. Sign out to try it.", 403)
        with transaction.atomic():
            sandbox, _ = Sandbox.objects.select_for_update().get_or_create(user=self.user)
            if not (sandbox.project and sandbox.project.memberships.filter(user=self.user).exists()):
                sandbox.project = Project.objects.create(
                    name="Sandbox", description="What you made in the demos.", plugins=list(installed())
                )
                Membership.objects.create(project=sandbox.project, user=self.user, role=Role.OWNER)
                sandbox.save()
            elif self.plugin not in sandbox.project.plugins:  # The plugin is newer than the sandbox, or was off in it.
                sandbox.project.plugins = sorted({*sandbox.project.plugins, *installed()})
                sandbox.project.save(update_fields=["plugins"])
        return project_for(self.user, sandbox.project.pk, Role.EDITOR, self.plugin)

    def house(self) -> tuple[Project, User]:
        """The project that all visitors share, and its bot."""
        return house(), bot()

    def spend(self, cost: float) -> None:
        if self.user.is_guest:
            hourly_credits.spend(self.request, self.user, cost)
