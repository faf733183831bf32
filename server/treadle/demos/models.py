import uuid

from django.db import models
from django.urls import reverse
from django.utils import timezone

from treadle.accounts.models import User
from treadle.projects.models import Project
from treadle.revisions import revision_of


class DemoPolicy(models.Model):
    """The admin's settings for the demos, and the projects that bots own. The table has one row."""

    enabled = models.BooleanField("Visitors can try the demos", default=True)
    per_guest = models.PositiveIntegerField("Credits an hour for each guest", default=300)
    in_total = models.PositiveIntegerField("Credits an hour for all visitors together", default=3000)
    days_kept = models.PositiveSmallIntegerField("Days that an idle guest is kept", default=7)
    house = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    """Holds what all visitors share, such as a trained classifier. It has no members."""
    samples = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    """Set once every sample in it is made."""

    @property
    def revision(self) -> str:
        return revision_of(self.enabled, self.per_guest, self.in_total, self.days_kept)

    @classmethod
    def current(cls) -> "DemoPolicy":
        return cls.objects.get_or_create(pk=1)[0]


class Sandbox(models.Model):
    """Where someone's demos run. Its project is made when a demo first needs it."""

    user = models.OneToOneField(User, models.CASCADE, primary_key=True, related_name="+")
    project = models.OneToOneField(Project, models.SET_NULL, null=True, related_name="+")
    used_at = models.DateTimeField(default=timezone.now)


class Meter(models.Model):
    """The credits that a guest, an address or everyone has used in one hour."""

    key = models.CharField(max_length=50)
    hour = models.DateTimeField()
    used = models.FloatField(default=0)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["key", "hour"], name="one_meter")]


class Publication(models.Model):
    """A public page. The row stays after unpublishing, so that publishing again cannot undo an admin's hiding."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    kind = models.CharField(max_length=80)
    item = models.UUIDField()
    live = models.BooleanField(default=True)
    offered = models.BooleanField(default=False)
    """Whether it is offered to the home page's gallery."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["project", "kind", "item"], name="one_publication")]

    def get_absolute_url(self) -> str:
        return reverse("publication", args=[self.pk])

    @property
    def revision(self) -> str:
        return revision_of(self.live, self.offered)


class Report(models.Model):
    """A visitor's complaint about something public. It does not say who they were."""

    exhibit = models.UUIDField(db_index=True)
    reason = models.TextField("What is wrong with it?", max_length=1000)
    at = models.DateTimeField(auto_now_add=True)


class Hidden(models.Model):
    exhibit = models.UUIDField(primary_key=True)
    title = models.CharField(max_length=200)
    url = models.CharField(max_length=200)
    at = models.DateTimeField(auto_now_add=True)
