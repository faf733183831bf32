import secrets
from functools import cached_property
from typing import Literal

from django.db import models
from django.urls import reverse

from treadle.sdk.jobs import Job
from treadle.sdk.people import User
from treadle.sdk.projects import Project, ProjectItem
from treadle.sdk.revisions import revision_of
from treadle_arena.science.plans import Plan
from treadle_arena.science.players import Spec, derive
from treadle_arena.science.prompts import PROTOCOL, Prompts
from treadle_arena.science.transcript import Arm, Line


def fresh_seed() -> bytes:
    return secrets.token_bytes(32)


class Agent(ProjectItem):
    is_control = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project"], condition=models.Q(is_control=True), name="one_control")
        ]

    def get_absolute_url(self) -> str:
        return reverse("arena:agent", args=[self.pk])

    @cached_property
    def latest(self) -> "Version":
        return max(self.versions.all(), key=lambda version: version.number)


class Version(models.Model):
    """One version of an agent's settings. It never changes."""

    agent = models.ForeignKey(Agent, models.CASCADE, related_name="versions")
    number = models.IntegerField()
    namesake = models.IntegerField(default=1)
    """1 for the project's first agent with this name, 2 for the second, and so on. Labels show it from 2 on."""
    fields = models.JSONField()
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["agent", "number"], name="one_agent_version")]

    def __str__(self) -> str:
        return self.name if self.number == 1 else f"{self.name} v{self.number}"

    @property
    def name(self) -> str:
        """The agent's name, made unique in its project."""
        return self.spec.name if self.namesake == 1 else f"{self.spec.name} ({self.namesake})"

    @cached_property
    def spec(self) -> Spec:
        return Spec(**self.fields)

    @property
    def revision(self) -> str:
        return revision_of(self.fields)


class PromptSet(models.Model):
    """One version of a project's prompts. It never changes."""

    project = models.ForeignKey(Project, models.CASCADE, related_name="+")
    number = models.IntegerField()
    fields = models.JSONField()
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["project", "number"], name="one_prompt_version")]

    @cached_property
    def prompts(self) -> Prompts:
        return Prompts(**self.fields)

    @property
    def revision(self) -> str:
        return revision_of(self.fields)


class Tournament(ProjectItem):
    class State(models.TextChoices):
        RUNNING = "running"
        PAUSED = "paused"
        FINISHED = "finished"

    title = models.CharField(max_length=100)
    settings = models.JSONField()
    alpha = models.FloatField()
    """The plan's alpha, divided by the number of pairs."""
    judge = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    """The fixed judge, if there is one."""
    prompts = models.ForeignKey(PromptSet, models.CASCADE, related_name="+")
    protocol = models.IntegerField(default=PROTOCOL)
    seed = models.BinaryField()

    state = models.CharField(max_length=10, choices=State, default=State.RUNNING)
    message = models.TextField(blank=True)
    """Why it paused, or the cap at which it finished."""
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    tokens = models.BigIntegerField(default=0)
    cost = models.FloatField(default=0)
    """In dollars, with what is set aside for paid calls under way."""
    probe_job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    consistency = models.JSONField(default=dict)
    """The consistency probe's `p_value` or `error`, by the id of each version."""

    def get_absolute_url(self) -> str:
        return reverse("arena:tournament", args=[self.pk])

    @property
    def plan(self) -> Plan:
        return Plan(**self.settings)

    @property
    def revision(self) -> str:
        """The revision of its caps, which are the only settings that can change."""
        return revision_of(self.settings)


class Pair(models.Model):
    """The claim that `imitator` >= `target`."""

    tournament = models.ForeignKey(Tournament, models.CASCADE, related_name="pairs")
    number = models.IntegerField()
    imitator = models.ForeignKey(Version, models.CASCADE, related_name="+")
    target = models.ForeignKey(Version, models.CASCADE, related_name="+")

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["tournament", "number"], name="one_arena_pair")]

    @property
    def is_control(self) -> bool:
        return self.imitator.spec.source == "control"

    def seed_of(self, trial: int) -> bytes:
        return derive(bytes(self.tournament.seed), f"{self.number}/{trial}")


class Trial(models.Model):
    """One trial of a pair. It is stored at launch, and is unfinished until it has a guess or a failure."""

    pair = models.ForeignKey(Pair, models.CASCADE, related_name="trials")
    number = models.IntegerField()
    arm: "models.CharField[Arm, Arm]" = models.CharField(max_length=10)
    said = models.JSONField(default=list)
    guess: "models.CharField[str, Arm | Literal['']]" = models.CharField(max_length=10, blank=True)
    glances = models.JSONField(default=list)
    """The guesses after the earlier turns."""
    failure = models.CharField(max_length=20, blank=True)
    error = models.TextField(blank=True)
    stalled = models.BooleanField(default=False)
    """Whether an outage has held it up."""

    class Meta:
        ordering = ["number"]
        constraints = [models.UniqueConstraint(fields=["pair", "number"], name="one_trial")]

    @property
    def lines(self) -> list[Line]:
        return [Line(**line) for line in self.said]


class Game(ProjectItem):
    """One trial with people in it. Where a version is missing, a person has that seat."""

    class Mode(models.TextChoices):
        TWINS = "twins", "Person or model?"
        IMITATE = "imitate", "Pass as a model"
        REFEREE = "referee", "Tell two models apart"

    class State(models.TextChoices):
        WAITING = "waiting"
        PLAYING = "playing"
        OVER = "over"

    mode = models.CharField(max_length=10, choices=Mode)
    imitator = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    target = models.ForeignKey(Version, models.CASCADE, null=True, related_name="+")
    judge = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    witness = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    """The twin, or the person who imitates."""
    prompts = models.ForeignKey(PromptSet, models.CASCADE, related_name="+")
    protocol = models.IntegerField(default=PROTOCOL)
    turns = models.IntegerField()
    seed = models.BinaryField()
    arm: "models.CharField[Arm, Arm]" = models.CharField(max_length=10)

    state = models.CharField(max_length=10, choices=State, default=State.WAITING)
    preparation = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    ready = models.BooleanField(default=False)
    """Whether its models are loaded and ready to answer."""
    started_at = models.DateTimeField(null=True)
    deadline = models.DateTimeField()
    talks = models.JSONField(default=dict)
    """The lines of each arm. A person's questions go to both, and both answer, whichever is shown."""
    self_trials = models.JSONField(default=list)
    """For a person who imitates: the guess and failure in each trial that the coin gave to the self arm first."""
    samples = models.JSONField(default=list)
    """For a person who imitates: questions and the target's replies, shown before the game."""
    word_maps = models.JSONField(default=list)
    """For a person who imitates: each reply's `Word`s, once a likelihood judge has given its verdict."""
    unbooked = models.JSONField(default=dict)
    """Tokens written so far, by model. They are booked at the end, as their count could reveal the arm."""
    guess: "models.CharField[str, Arm | Literal['']]" = models.CharField(max_length=10, blank=True)
    failure = models.CharField(max_length=20, blank=True)
    error = models.TextField(blank=True)

    def get_absolute_url(self) -> str:
        return reverse("arena:game", args=[self.pk])

    def lines(self, arm: Arm) -> list[Line]:
        return [Line(**line) for line in self.talks.get(arm, [])]

    def add(self, arm: Arm, line: Line) -> None:
        self.talks.setdefault(arm, []).append(line.model_dump())


class Remark(models.Model):
    """A copy of what a person wrote in a game. Their data export has these, which reveal nothing of the arm."""

    game = models.ForeignKey(Game, models.CASCADE, related_name="remarks")
    author = models.ForeignKey(User, models.CASCADE, related_name="+")
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)
