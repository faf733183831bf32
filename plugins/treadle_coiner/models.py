from base64 import b64decode, b64encode
from typing import cast

from django.db import models
from django.urls import reverse

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.jobs import Job
from treadle.sdk.people import User
from treadle.sdk.projects import ProjectItem
from treadle.sdk.revisions import revision_of
from treadle_coiner.science.meanings import Kind, Meaning, Term

JPEG_URL = "data:image/jpeg;base64,"


class Search(ProjectItem):
    """One attempt to find words for a meaning."""

    terms = models.JSONField(default=list)
    kind = models.CharField(max_length=10, default="phrase")
    """How the meaning was given."""
    picture = models.TextField(blank=True)
    """A small JPEG, as a data URL. In the row, it is deleted and exported with the search."""
    definition = models.TextField(blank=True)
    """Blank for a picture, until the words nearest to it are known."""
    controls = models.JSONField()
    space = models.ForeignKey(CatalogueModel, models.PROTECT, related_name="+")
    """The encoder that it searches in or, for a picture, the picture model."""
    writer = models.ForeignKey(CatalogueModel, models.PROTECT, related_name="+")
    """The language model that plays the guessing game. Without a proposer, it also writes the examples."""
    proposer = models.ForeignKey(CatalogueModel, models.PROTECT, null=True, related_name="+")
    """A capable language model, which proposes words, judges them and writes their examples."""
    notice = models.TextField(blank=True, default="")
    """Why the search did without its proposer."""
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    leaders = models.JSONField(default=list)
    """The best candidates so far."""
    nearest = models.JSONField(default=list)
    bans = models.JSONField(default=list)

    cards: list["Word"]
    """Its words with their tallies, set for the API."""

    @property
    def meaning(self) -> Meaning:
        return Meaning(tuple(Term(**term) for term in self.terms), self.jpeg, cast(Kind, self.kind))

    @property
    def jpeg(self) -> bytes:
        return b64decode(self.picture.removeprefix(JPEG_URL))

    @jpeg.setter
    def jpeg(self, content: bytes) -> None:
        self.picture = JPEG_URL + b64encode(content).decode() if content else ""

    def get_absolute_url(self) -> str:
        return reverse("coiner:search", args=[self.pk])


class Word(ProjectItem):
    """A card. Those that are `kept` make up the project's lexicon, and outlive their search."""

    search = models.ForeignKey(Search, models.SET_NULL, null=True, related_name="words")
    rank = models.IntegerField(default=0)
    round = models.IntegerField(default=1)
    word = models.CharField(max_length=100)
    part = models.CharField(max_length=10)
    definition = models.TextField()
    ipa = models.CharField(max_length=200)
    usage = models.TextField(blank=True)
    pieces = models.JSONField(default=list)
    neighbours = models.JSONField(default=list)
    fit = models.FloatField()
    decoys = models.JSONField(default=list)
    guessability = models.FloatField(null=True)
    guesser = models.CharField(max_length=100, blank=True)
    exists = models.BooleanField(default=False)
    """Whether English already has it."""
    provenance = models.JSONField(default=dict)
    kept = models.BooleanField(default=False)
    kept_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")

    removable: bool
    """Whether the reader may take it out of the lexicon, set for the API."""

    class Meta:
        constraints = [
            models.UniqueConstraint(fields=["project", "word"], condition=models.Q(kept=True), name="one_headword")
        ]

    @property
    def revision(self) -> str:
        return revision_of(self.part, self.definition, self.ipa, self.usage)


class Vote(models.Model):
    word = models.ForeignKey(Word, models.CASCADE, related_name="votes")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    value = models.SmallIntegerField()

    class Meta:
        constraints = [models.UniqueConstraint(fields=["word", "user"], name="one_word_vote")]


class Guess(models.Model):
    word = models.ForeignKey(Word, models.CASCADE, related_name="guesses")
    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    right = models.BooleanField()
    counts = models.BooleanField()
    """False if the player had coined, kept or voted on the word."""

    class Meta:
        constraints = [models.UniqueConstraint(fields=["word", "user"], name="one_word_guess")]


class Survey(ProjectItem):
    """One search for gaps in the language."""

    space = models.ForeignKey(CatalogueModel, models.PROTECT, related_name="+")
    probes = models.IntegerField()
    seed = models.BigIntegerField()
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    found = models.IntegerField(null=True)
    landmarks = models.JSONField(default=list)


class GapState(models.TextChoices):
    NEW = "new"
    KEPT = "kept"
    DISMISSED = "dismissed"


class Gap(ProjectItem):
    survey = models.ForeignKey(Survey, models.CASCADE, related_name="gaps")
    words = models.JSONField()
    distance = models.FloatField()
    x = models.FloatField()
    y = models.FloatField()
    state = models.CharField(max_length=10, choices=GapState, default=GapState.NEW)
    search = models.ForeignKey(Search, models.SET_NULL, null=True, related_name="+")
    """The latest search for its name."""

    class Meta:
        ordering = ["-distance"]


class Evolution(ProjectItem):
    """One run of the naming game."""

    words = models.JSONField()
    """Their spellings, in the order of the game's numbers."""
    game = models.JSONField()
    rounds = models.JSONField(default=list)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("coiner:evolution", args=[self.pk])
