import uuid

from django.db import models
from django.urls import reverse

from treadle.accounts.models import Policy, User
from treadle.plugins.declaration import Plugin
from treadle.plugins.discovery import installed
from treadle.revisions import revision_of


class Role(models.TextChoices):
    VIEWER = "viewer"
    EDITOR = "editor"
    OWNER = "owner"

    def covers(self, other: "Role") -> bool:
        return Role.values.index(self) >= Role.values.index(other)


class Project(models.Model):
    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    name = models.CharField(max_length=100)
    description = models.CharField(max_length=300, blank=True)
    plugins = models.JSONField(default=list)
    """The names of the plugins that are switched on."""
    archived = models.BooleanField(default=False)
    is_sample = models.BooleanField(default=False)
    """Made by bots to show what Treadle does, and left out of analytics."""
    created_at = models.DateTimeField(auto_now_add=True)

    role: Role
    """The role of whoever asked for it, set by the access helpers."""

    def get_absolute_url(self) -> str:
        return reverse("project", args=[self.pk])

    def uses(self, plugin: str) -> bool:
        return plugin in self.plugins and plugin not in Policy.current().plugins_off

    @property
    def revision(self) -> str:
        return revision_of(self.name, self.description, sorted(self.plugins))

    @property
    def tabs(self) -> list[Plugin]:
        return [plugin for name, plugin in installed().items() if self.uses(name)]

    @property
    def editable(self) -> bool:
        return self.role.covers(Role.EDITOR) and not self.archived


class Membership(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="memberships")
    user = models.ForeignKey(User, models.CASCADE, related_name="memberships")
    role = models.CharField(max_length=10, choices=Role)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "user"], name="one_membership")]

    @property
    def revision(self) -> str:
        return revision_of(self.role)


class Activity(models.Model):
    project = models.ForeignKey(Project, models.CASCADE, related_name="activity")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    url = models.CharField(max_length=200, blank=True)
    at = models.DateTimeField(auto_now_add=True)


class ProjectItem(models.Model):
    """The base of a plugin's top-level objects. `item_for` guards them."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True
