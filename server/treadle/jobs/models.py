import uuid

from django.core.serializers.json import DjangoJSONEncoder
from django.db import models
from django.utils import timezone

from treadle.accounts.models import User
from treadle.projects.models import Project


class Lane(models.TextChoices):
    INTERACTIVE = "interactive"
    """Someone is waiting for it."""
    BATCH = "batch"
    CLOCK = "clock"
    """A brief change that is due at a set time, such as ending a phase. It must not call a model."""


class Job(models.Model):
    class State(models.TextChoices):
        QUEUED = "queued"
        RUNNING = "running"
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"

    OPEN = (State.QUEUED, State.RUNNING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    kind = models.CharField(max_length=80)
    lane = models.CharField(max_length=12, choices=Lane)
    arguments = models.JSONField(default=dict, encoder=DjangoJSONEncoder)
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    project = models.ForeignKey(Project, models.SET_NULL, null=True, related_name="+")
    topic = models.CharField(max_length=100, blank=True)
    """A second topic on which its progress is announced. Whoever may subscribe to that topic may see the job."""

    state = models.CharField(max_length=10, choices=State, default=State.QUEUED)
    progress = models.FloatField(null=True)
    message = models.TextField(blank=True)
    result = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    cancelling = models.BooleanField(default=False)
    claims = models.IntegerField(default=0)
    """How many times it has been claimed. If this has risen, a worker knows that another now holds the job."""
    failures = models.IntegerField(default=0)

    created_at = models.DateTimeField(auto_now_add=True)
    due_at = models.DateTimeField(default=timezone.now)
    started_at = models.DateTimeField(null=True)
    heartbeat_at = models.DateTimeField(null=True)
    finished_at = models.DateTimeField(null=True)

    class Meta:
        indexes = [models.Index(fields=["state", "lane", "due_at"])]

    def if_unchanged(self) -> models.QuerySet["Job"]:
        """This job's row, unless its state or its claim has changed since it was read. For conditional updates."""
        return Job.objects.filter(pk=self.pk, state=self.state, claims=self.claims)


class Receipt(models.Model):
    """An idempotency key, with the answer that its first request got."""

    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    key = models.CharField(max_length=64)
    answer = models.JSONField(null=True, encoder=DjangoJSONEncoder)
    at = models.DateTimeField(auto_now_add=True, db_index=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["user", "key"], name="one_receipt")]
