import uuid
from typing import Any

from django.db import models, transaction
from django.db.models.signals import post_delete
from django.dispatch import receiver
from django.urls import reverse

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.jobs import Job
from treadle.sdk.people import User
from treadle.sdk.projects import ProjectItem
from treadle_quotes.readers.limits import LONGEST_LABEL

SCORER_PREFIX = "quotes.label:"


class Classifier(ProjectItem):
    title = models.CharField(max_length=100)
    model = models.ForeignKey(CatalogueModel, models.PROTECT, related_name="+")
    """A sentence encoder or, for the essay's method, a language model."""
    layer = models.IntegerField(default=-1)
    pooling = models.CharField(max_length=5, default="mean")
    revision = models.IntegerField(default=0)
    """Rises with every change to the quotes, their labels or the method."""
    renames = models.JSONField(default=list)
    """The revision, old name and new name of each label that was renamed. A deleted label's new name is blank."""
    outdated = models.IntegerField(default=0)
    """Versions up to this number answer only if pinned, because fewer than two labels were left after them."""
    afresh = models.BooleanField(default=True)
    """Whether the next version chooses its recipe anew, and is kept."""
    pinned = models.IntegerField(null=True)
    """The number of the version that answers. The newest if null."""
    training = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    studying = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")

    def get_absolute_url(self) -> str:
        return reverse("quotes:classifier", args=[self.pk])

    @property
    def scorer_prefix(self) -> str:
        """How the keys of its scorers start."""
        return f"{SCORER_PREFIX}{self.pk}:"

    def in_use(self) -> "Version | None":
        versions = self.versions.defer("queue")
        return (
            versions.filter(number=self.pinned) if self.pinned else versions.filter(number__gt=self.outdated)
        ).first()

    def name_now(self, label: str, revision: int) -> str:
        """The present name of what was called `label` at that revision, or blank if it has been deleted."""
        for when, old, new in self.renames:
            if when >= revision and old == label:
                label = new
        return label

    def places(self) -> bytes:
        """The latest map, packed."""
        return bytes(Study.objects.filter(classifier=self).values_list("places", flat=True).first() or b"")


class Upload(models.Model):
    """One addition of quotes, with what is needed to undo it."""

    classifier = models.ForeignKey(Classifier, models.CASCADE, related_name="uploads")
    name = models.CharField(max_length=100)
    revision = models.IntegerField()
    added = models.IntegerField()
    relabelled = models.IntegerField()
    former_labels = models.JSONField()
    """The id, former label and new label of each quote that it relabelled."""
    created_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-pk"]


class Quote(models.Model):
    """A text and its label. The text never changes."""

    classifier = models.ForeignKey(Classifier, models.CASCADE, related_name="quotes")
    text = models.TextField()
    label = models.CharField(max_length=LONGEST_LABEL, blank=True)
    labelled_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    """Null for a label that came in a file."""
    upload = models.ForeignKey(Upload, models.SET_NULL, null=True, related_name="quotes")
    """Null for the quotes that the classifier was made with."""

    class Meta:
        indexes = [models.Index(fields=["classifier", "label"])]


class Claim(models.Model):
    """Reserves a quote for the person who is labelling it."""

    quote = models.OneToOneField(Quote, models.CASCADE, primary_key=True, related_name="claim")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    until = models.DateTimeField()


class Shard(models.Model):
    """The vectors of some quotes, in the order of their `ids`."""

    classifier = models.ForeignKey(Classifier, models.CASCADE, related_name="shards")
    space = models.TextField()
    ids = models.JSONField()
    last = models.BigIntegerField()
    """The greatest of the ids."""
    vectors = models.BinaryField()


class Version(models.Model):
    classifier = models.ForeignKey(Classifier, models.CASCADE, related_name="versions")
    number = models.IntegerField()
    revision = models.IntegerField(default=0)
    """The classifier's revision that it was trained on."""
    file = models.FileField(upload_to="quotes/versions")
    method = models.JSONField()
    recipe = models.JSONField()
    labels = models.JSONField()
    rows = models.IntegerField()
    queue = models.JSONField()
    accuracy = models.FloatField(null=True)
    kept = models.BooleanField()
    """False for a version that was trained only because labels changed. Later versions replace it."""
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-number"]
        constraints = [models.UniqueConstraint(fields=["classifier", "number"], name="one_version")]


class Study(models.Model):
    """What the background work has found so far. Each part names the version that it is about."""

    classifier = models.OneToOneField(Classifier, models.CASCADE, primary_key=True, related_name="study")
    places = models.BinaryField(default=b"")
    places_of = models.IntegerField(default=0)
    report = models.JSONField(null=True)
    report_of = models.IntegerField(default=0)
    comparison = models.JSONField(null=True)
    comparison_of = models.IntegerField(default=0)


class Verdict(models.Model):
    """The guess of a model that was trained without this quote. Kept for held-out, suspect and mapped quotes."""

    quote = models.OneToOneField(Quote, models.CASCADE, primary_key=True, related_name="verdict")
    label = models.CharField(max_length=LONGEST_LABEL, blank=True)
    """The quote's label at the time."""
    guess = models.CharField(max_length=LONGEST_LABEL)
    confidence = models.FloatField()
    rivals = models.JSONField()
    held_out = models.BooleanField()
    suspect = models.BooleanField()


class Batch(models.Model):
    """A file to classify."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    classifier = models.ForeignKey(Classifier, models.CASCADE, related_name="batches")
    name = models.CharField(max_length=100)
    file = models.FileField(upload_to="quotes/batches")
    """The uploaded file. Once `done`, the answers replace it."""
    done = models.BooleanField(default=False)
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        ordering = ["-created_at"]


@receiver(post_delete, sender=Version)
@receiver(post_delete, sender=Batch)
def _delete_file(instance: Version | Batch, **_: Any) -> None:
    transaction.on_commit(lambda: instance.file.delete(save=False), robust=True)
