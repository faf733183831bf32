"""Filling an install with a project of samples, which bots make through the plugins' real actions."""

import time
from collections.abc import Callable
from dataclasses import dataclass

from django.utils import timezone

from treadle.accounts.audit import audit
from treadle.accounts.models import User
from treadle.demos.house import bot
from treadle.demos.models import DemoPolicy
from treadle.demos.preparation import start_preparing
from treadle.errors import Refused
from treadle.jobs.models import Job
from treadle.plugins.discovery import installed
from treadle.plugins.registry import SiteRegistry
from treadle.projects import actions
from treadle.projects.models import Membership, Project, Role

NAME = "Samples made by bots"
POLL_SECONDS = 0.1


@dataclass(frozen=True)
class Studio:
    project: Project
    user: User
    """The bot that owns the project."""

    def bot(self, name: str) -> User:
        return bot(name)

    def wait(self) -> None:
        """Wait for the due jobs of the project and of all bots. Raises `Refused` if one failed."""
        recent = Job.objects.filter(created_at__gte=self.project.created_at)
        jobs = recent.filter(project=self.project) | recent.filter(user__kind=User.Kind.BOT)
        while jobs.filter(state__in=Job.OPEN, due_at__lte=timezone.now()).exists():
            time.sleep(POLL_SECONDS)
        if failed := jobs.filter(state=Job.State.FAILED).first():
            raise Refused(f"The job {failed.kind} failed: {failed.message} Run `treadle demo` again to start afresh.")

    def wait_for(self, done: Callable[[], bool]) -> None:
        """Wait until `done()`. Use it for work that pauses between its jobs."""
        self.wait()
        while not done():
            time.sleep(POLL_SECONDS)
            self.wait()


@dataclass(frozen=True)
class Sample:
    title: str
    make: Callable[[Studio], str]
    """Has bots make it through the plugin's real actions, and returns its path."""


samples: SiteRegistry[Sample] = SiteRegistry("samples")


def fill(say: Callable[[str], None]) -> Project:
    """Make the samples, unless they exist, and give their project to the admins. A worker must be running."""
    if project := DemoPolicy.current().samples:
        say("The samples are already there.")
        return project
    project = _make(say)
    for admin in User.objects.filter(is_admin=True):
        Membership.objects.get_or_create(project=project, user=admin, defaults={"role": Role.OWNER})
    return project


def _make(say: Callable[[str], None]) -> Project:
    owner = bot()
    for unfinished in Project.objects.filter(is_sample=True, memberships__user=owner):
        actions.delete(unfinished, owner)
    description = "Bots made all of this. No person wrote or judged any of it."
    project = Project.objects.create(name=NAME, description=description, plugins=list(installed()), is_sample=True)
    Membership.objects.create(project=project, user=owner, role=Role.OWNER)
    studio = Studio(project, owner)
    for _, sample in samples.available():
        say(f"Making {sample.title}…")
        say(f"  {sample.make(studio)}")
    if DemoPolicy.current().enabled:
        say("Readying the demos…")
        start_preparing()
    studio.wait()
    DemoPolicy.objects.update(samples=project)
    audit(None, "had bots make the samples")
    return project
