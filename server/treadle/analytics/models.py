from django.db import models
from django.utils import timezone

from treadle.accounts.models import User
from treadle.projects.models import Project


class Who(models.TextChoices):
    """What someone was when they acted."""

    MEMBER = "member"
    PLAYER = "player"
    GUEST = "guest"
    NOBODY = "nobody"
    """A stranger, or the server itself."""
    SAMPLE = "sample"
    """A bot, or anyone but a guest in a sample project. Dashboards leave these out."""


class Event(models.Model):
    """An event holds numbers and names from the code, never anything that a person wrote."""

    at = models.DateTimeField(default=timezone.now)
    # These are plain ids, not foreign keys, so past counts do not change when a guest or a project is deleted.
    user = models.ForeignKey(User, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False)
    project = models.ForeignKey(
        Project, models.DO_NOTHING, null=True, related_name="+", db_constraint=False, db_index=False
    )
    who = models.CharField(max_length=10, choices=Who, default=Who.MEMBER)
    plugin = models.CharField(max_length=40)
    kind = models.CharField(max_length=40)
    tool = models.CharField(max_length=80, blank=True)
    model = models.CharField(max_length=200, blank=True)
    tokens = models.IntegerField(default=0)
    amount = models.FloatField(default=0)
    """What the kind of event counts: the drafts of a draw, the bits of typed text, the seconds of a wait."""
    packed = models.BooleanField(default=False)
    """Whether a `Block` holds a copy."""

    class Meta:
        abstract = True
        indexes = [
            models.Index(fields=["user", "at"], name="%(class)s_of_user"),
            models.Index(fields=["id"], condition=models.Q(packed=False), name="%(class)s_loose"),
        ]


class Usage(Event):
    """One action, as a plugin reports it."""


class Reading(Event):
    """One measurement by the host. If it is of a job, `tool` holds the job's kind."""

    class Kind(models.TextChoices):
        WAIT = "wait"
        """Seconds from being due to being claimed."""
        FIRST_TOKEN = "first_token"
        """Seconds from being due to the first token, if someone was waiting."""
        WORK = "work"
        """Seconds that one run of a job took."""
        TOKENS = "tokens"
        """What one model wrote in one run of a job."""
        DONE = "done"
        FAILED = "failed"
        CANCELLED = "cancelled"
        CACHE = "cache"
        """Use of the prefix cache: `tokens` is how many a model needed, and `amount` is how many were cached."""
        MEMORY = "memory"
        """Megabytes of one worker and its children."""


class Block(models.Model):
    """A few thousand events as one array, which is read some hundred times faster than their rows."""

    table = models.CharField(max_length=40)
    first_at = models.DateTimeField()
    last_at = models.DateTimeField()
    labels = models.JSONField()
    projects = models.BinaryField()
    rows = models.BinaryField()


class Worker(models.Model):
    """A process that runs jobs, as it last reported. One that stops cleanly removes its row."""

    name = models.CharField(max_length=300, primary_key=True)
    lanes = models.JSONField()
    running = models.IntegerField()
    loaded = models.JSONField()
    """The names of the models in its memory."""
    memory_mb = models.FloatField()
    address = models.CharField(max_length=300, blank=True, default="")
    """Where the other processes of a cluster call its models."""
    sources = models.JSONField(default=list)
    """The only models that it runs. Empty means any."""
    seen_at = models.DateTimeField()
