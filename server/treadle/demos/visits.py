"""Starting a demo."""

from dataclasses import dataclass

from django.db import transaction
from django.http import HttpRequest

from treadle.accounts.forms import sign_in
from treadle.accounts.models import User
from treadle.analytics.usage import record_usage
from treadle.demos import guests, quotas
from treadle.demos.house import bot, house, start_preparing
from treadle.demos.models import DemoPolicy, Sandbox
from treadle.demos.offers import Demo
from treadle.errors import Refused
from treadle.plugins.discovery import installed
from treadle.projects.access import project_for
from treadle.projects.models import Membership, Project, Role
from treadle.text import checked

LONGEST_TEXT = 400
NEW_GUEST_COST = 5
SWITCHED_OFF = "The admin has switched the demos off."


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
            elif self.plugin not in sandbox.project.plugins:  # It was installed later, or switched off here.
                sandbox.project.plugins = sorted({*sandbox.project.plugins, *installed()})
                sandbox.project.save(update_fields=["plugins"])
        return project_for(self.user, sandbox.project.pk, Role.EDITOR, self.plugin)

    def house(self) -> tuple[Project, User]:
        """The project that all visitors share, and its bot."""
        return house(), bot()

    def spend(self, cost: float) -> None:
        if self.user.is_guest:
            quotas.spend(self.request, self.user, cost)


def demos_are_on() -> bool:
    return DemoPolicy.current().enabled


def require_demos() -> None:
    if not demos_are_on():
        raise Refused(SWITCHED_OFF, 403)


def start(request: HttpRequest, plugin: str, demo: Demo, text: str) -> str:
    """Signs a stranger in as a new guest. Returns the demo's path."""
    require_demos()
    if len(checked(text)) > LONGEST_TEXT:
        raise Refused(f"A demo starts from at most {LONGEST_TEXT} characters. Go back and shorten the text.")
    if (user := guests.person_of(request)) is None:
        quotas.spend(request, None, NEW_GUEST_COST)
        sign_in(request, user := guests.create())
    visit = Visit(request, user, plugin)
    visit.spend(1)
    guests.touch(user)
    path = demo.start(visit, text)
    record_usage(user, plugin, "demo")
    start_preparing()
    return path
