import uuid
from functools import cached_property

from django.db import models
from django.urls import reverse

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.jobs import Job
from treadle.sdk.people import Secret, User
from treadle.sdk.projects import ProjectItem
from treadle_arena.sdk import Tournament, Version
from treadle_studies.science.designs import BotDesign, Comparison, Imitation


class Study(ProjectItem):
    class Kind(models.TextChoices):
        COMPARISON = "comparison", "Model comparison"
        TURING = "turing", "Turing test"

    kind = models.CharField(max_length=10, choices=Kind)
    title = models.CharField(max_length=100)
    stored_design = models.JSONField()
    scorer_title = models.TextField(blank=True)
    secret = models.CharField(max_length=64)
    """It decides each curator's order of models, and who gets the tool. It is exported once the study closes."""
    closed = models.BooleanField(default=False)
    published = models.BooleanField(default=False)
    public_id = models.UUIDField(default=uuid.uuid4, unique=True)
    """It never changes, so that a page that the admin hid stays hidden when it is published again."""
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    tournament = models.ForeignKey(Tournament, models.RESTRICT, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("studies:study", args=[self.pk])

    @property
    def public_url(self) -> str:
        return reverse("studies:published", args=[self.public_id]) if self.published else ""

    @cached_property
    def design(self) -> Comparison:
        return Comparison.model_validate(self.stored_design)

    @cached_property
    def imitation(self) -> Imitation:
        return Imitation.model_validate(self.stored_design)

    @property
    def ready(self) -> bool:
        """Whether every model is on disk, so that no download can name one to a curator."""
        return not self.subjects.filter(parameters=None).exists()


class Subject(models.Model):
    """A model under study."""

    study = models.ForeignKey(Study, models.CASCADE, related_name="subjects")
    model = models.ForeignKey(CatalogueModel, models.PROTECT, related_name="+")
    parameters = models.BigIntegerField(null=True)

    class Meta:
        ordering = ["id"]


class Bot(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="bots")
    number = models.IntegerField()
    stored_design = models.JSONField()
    scorer_title = models.TextField()

    class Meta:
        ordering = ["number"]

    @cached_property
    def design(self) -> BotDesign:
        return BotDesign.model_validate(self.stored_design)

    @property
    def name(self) -> str:
        return f"Bot {self.number}"


class Role(models.TextChoices):
    CURATOR = "curator"
    RATER = "rater"


class Link(Secret):
    study = models.ForeignKey(Study, models.CASCADE, related_name="links")
    role = models.CharField(max_length=10, choices=Role)


class Seat(models.Model):
    study = models.ForeignKey(Study, models.CASCADE, related_name="seats")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    role = models.CharField(max_length=10, choices=Role)
    pseudonym = models.CharField(max_length=16)
    has_tool = models.BooleanField(default=False)

    class Meta:
        ordering = ["id"]
        constraints = [models.UniqueConstraint(fields=["study", "user"], name="one_study_seat")]

    def get_absolute_url(self) -> str:
        return reverse("studies:work", args=[self.study_id])


class Attempt(models.Model):
    """One piece, by a person or a bot. `text` and the fields below it are filled in when the writing ends."""

    class State(models.TextChoices):
        WAITING = "waiting"
        WRITING = "writing"
        RATING = "rating"
        MET = "met"
        FELL_SHORT = "fell short"
        RAN_OUT = "ran out"
        GAVE_UP = "gave up"
        UNFINISHED = "unfinished"
        """It was ended before it had a verdict, as when the study closed."""

    UNDECIDED = (State.WAITING, State.WRITING, State.RATING)

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="attempts")
    subject = models.ForeignKey(Subject, models.CASCADE, related_name="+")
    task = models.IntegerField()
    position = models.IntegerField()
    """Its place in its curator's order, from 1."""
    seat = models.ForeignKey(Seat, models.CASCADE, null=True, related_name="attempts")
    entry = models.OneToOneField("treadle_competitions.Entry", models.SET_NULL, null=True, related_name="+")
    bot = models.ForeignKey(Bot, models.CASCADE, null=True, related_name="attempts")
    drafts = models.IntegerField(null=True)
    """How many drafts the bot chooses among at each step."""
    state = models.CharField(max_length=12, choices=State, default=State.WAITING)

    text = models.TextField(blank=True)
    tokens = models.IntegerField(default=0)
    selection_bits = models.FloatField(default=0)
    intervention_bits = models.FloatField(default=0)
    steps = models.JSONField(default=list)
    score = models.FloatField(null=True)

    class Meta:
        ordering = ["bot_id", "seat_id", "position"]

    @property
    def bits(self) -> float:
        return self.selection_bits + self.intervention_bits


class Rating(models.Model):
    attempt = models.ForeignKey(Attempt, models.CASCADE, related_name="ratings")
    seat = models.ForeignKey(Seat, models.CASCADE, related_name="ratings")
    meets = models.BooleanField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["attempt", "seat"], name="one_rating")]


class Rung(models.Model):
    """One budget of a Turing study: an imitator in the arena, curated with the bits of best-of-`drafts`."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    study = models.ForeignKey(Study, models.CASCADE, related_name="rungs")
    drafts = models.IntegerField()
    version = models.ForeignKey(Version, models.SET_NULL, null=True, related_name="+")

    class Meta:
        ordering = ["drafts"]


class Reply(models.Model):
    """What one of a rung's replies cost. It has no tokens while a person is still curating it."""

    rung = models.ForeignKey(Rung, models.CASCADE, related_name="replies")
    call = models.CharField(max_length=64, unique=True)
    entry = models.OneToOneField("treadle_competitions.Entry", models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)
    bits = models.FloatField(default=0)
    tokens = models.IntegerField(null=True)


class Entrant(models.Model):
    """A bot that plays for a team in a competition."""

    team = models.OneToOneField("treadle_competitions.Team", models.CASCADE, related_name="+")
    stored_design = models.JSONField()
