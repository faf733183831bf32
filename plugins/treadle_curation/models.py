import uuid
from dataclasses import fields

from django.db import models
from django.urls import reverse
from django.utils.text import Truncator

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.jobs import Job
from treadle.sdk.people import User
from treadle.sdk.projects import ProjectItem
from treadle.sdk.revisions import revision_of
from treadle_curation.science.label_text import headline
from treadle_curation.science.spans import SPANS, Span, summary
from treadle_curation.science.world import WorldEntry


class Tree(ProjectItem):
    title = models.CharField(max_length=100)
    model = models.ForeignKey(CatalogueModel, models.PROTECT, related_name="+")
    frozen = models.BooleanField(default=False)
    """Whether the prompt is fixed, as it is from the first draw on."""
    keeper = models.CharField(max_length=100, blank=True)
    """For a borrowed tree, the key of the `AccessPolicy` that applies in place of the project's roles."""
    revision = models.IntegerField(default=0)
    """Rises with every change, so that pages can tell newer from older."""
    changed_at = models.DateTimeField(auto_now_add=True)
    estimate = models.JSONField(default=list)
    """Why its labels are estimates."""
    report = models.JSONField(default=list)
    """What an import found, as [what, count]."""
    merges = models.JSONField(default=dict)
    """For the id of each node that was merged away, that of the node which took its text."""
    withdrawn_pieces = models.JSONField(default=list)
    """The ids of pieces that were unpublished while the admin had hidden them."""
    memory = models.TextField(blank=True)
    """Steering that comes before the text in every draw."""
    authors_note = models.TextField(blank=True)
    """Steering that comes near the end of the text in every draw."""

    editable: bool
    """Whether the person who asked for it may change it. `tree_for` sets this."""

    @property
    def title_revision(self) -> str:
        return revision_of(self.title)

    @property
    def memory_revision(self) -> str:
        return revision_of(self.memory, self.authors_note)

    def get_absolute_url(self) -> str:
        return reverse("curation:tree", args=[self.pk])


class Entry(models.Model):
    """A world entry. `science.world.WorldEntry` explains the fields."""

    tree = models.ForeignKey(Tree, models.CASCADE, related_name="entries")
    text = models.TextField()
    name = models.CharField(max_length=100, blank=True)
    keywords = models.JSONField(default=list)
    second_keywords = models.JSONField(default=list)
    condition = models.CharField(max_length=10, default="any")
    always = models.BooleanField(default=False)
    enabled = models.BooleanField(default=True)
    priority = models.IntegerField(default=0)

    @property
    def content(self) -> WorldEntry:
        return WorldEntry(**{each.name: getattr(self, each.name) for each in fields(WorldEntry)})

    @property
    def revision(self) -> str:
        return revision_of(vars(self.content))


class EarlierPrompt(models.Model):
    """How a tree's prompt read before it was rewritten."""

    tree = models.ForeignKey(Tree, models.CASCADE, related_name="earlier_prompts")
    text = models.TextField()
    replaced_at = models.DateTimeField(auto_now_add=True)


class Draw(models.Model):
    """A request for drafts. Their context is the path to their parent."""

    tree = models.ForeignKey(Tree, models.CASCADE, related_name="draws")
    model = models.ForeignKey(CatalogueModel, models.PROTECT, related_name="+")
    temperature = models.FloatField()
    top_p = models.FloatField()
    top_k = models.IntegerField(default=0)
    min_p = models.FloatField(default=0)
    repetition_penalty = models.FloatField(default=1)
    repetition_window = models.IntegerField(default=256)
    banned = models.JSONField(default=list)
    max_tokens = models.IntegerField()
    boundary = models.CharField(max_length=10)
    stop_strings = models.JSONField(default=list)
    doubt = models.FloatField(null=True)
    """Drafts end where the entropy of the next token reaches this many bits."""
    note = models.TextField(blank=True)
    """Steering, which the model sees and the reader does not."""
    world = models.JSONField(null=True)
    """The memory, author's note and entries that applied when it began, so that it resumes in the same context."""
    seed = models.CharField(max_length=32)
    """Never shown, since knowing it would let someone see drafts without drawing them."""
    job = models.ForeignKey(Job, models.SET_NULL, null=True, related_name="+")


class Node(models.Model):
    """A stretch of text. Once done, the text of the path that ends at a node never changes."""

    class Kind(models.TextChoices):
        PROMPT = "prompt"
        SAMPLED = "sampled"
        TYPED = "typed"
        EDITED = "edited"
        """A new version of all the text from its parent on."""
        UNKNOWN = "unknown"
        OPENING = "opening"

    class State(models.TextChoices):
        WAITING = "waiting"
        """Asked for, with nothing shown yet."""
        GROWING = "growing"
        DONE = "done"

    tree = models.ForeignKey(Tree, models.CASCADE, related_name="nodes")
    # Nodes go with their tree. Cascading from parents as well would recurse as deep as the longest path.
    parent = models.ForeignKey("self", models.DO_NOTHING, null=True, related_name="children")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    credit = models.CharField(max_length=200, blank=True)
    """Its author according to an imported file."""
    draw = models.ForeignKey(Draw, models.DO_NOTHING, null=True, related_name="drafts")
    settings = models.JSONField(null=True)
    """How it was drawn."""
    kind = models.CharField(max_length=10, choices=Kind)
    state = models.CharField(max_length=10, choices=State, default=State.DONE)
    finish = models.CharField(max_length=10, blank=True)
    created_at = models.DateTimeField(auto_now_add=True)
    revision = models.IntegerField(default=0)

    stored_spans = models.JSONField(default=list)
    alternatives = models.JSONField(default=list)
    """For each token, the likeliest ones as [id, text, bits]."""
    text = models.TextField(blank=True)
    trailing = models.TextField(blank=True)
    """Spaces typed after the text, which wait for more typed text."""
    tokens = models.IntegerField(default=0)
    unpaid = models.FloatField(default=0)
    """Its surprisal, less what sampling paid for. It can be negative."""
    doubtful = models.FloatField(default=0)
    """What its text of unknown origin would cost if it was typed."""
    runs = models.JSONField(null=True)
    """Its text as [origin, characters], unless all of it is of its kind."""
    carried = models.JSONField(null=True)
    """The choices of the nodes that its text came from, by an edit, a split or a merge."""
    pricers = models.JSONField(null=True)
    """The names of the models that priced it."""
    priced = models.BooleanField(default=True)
    """False for a prompt or imported text until a model first needs its tokens."""
    original = models.TextField(blank=True)
    """Until it is priced, the draft that an imported node was edited from."""

    place = models.CharField(max_length=24)
    fingerprint = models.CharField(max_length=24, blank=True)
    end = models.CharField(max_length=24, blank=True)
    """Where it begins, what identifies its text, and where it ends. See `science.places`."""
    is_rest = models.BooleanField(default=False)
    """Whether it is the second half of a split, with its parent as the first."""

    continued = models.BooleanField(default=False)
    satisfactory = models.BooleanField(default=False)
    bookmarked = models.BooleanField(default=False)
    hidden = models.BooleanField(default=False)
    among = models.JSONField(null=True)
    """If the server picked it, the fingerprints of the drafts that were acceptable."""

    tags = models.JSONField(null=True)
    chapter = models.CharField(max_length=100, blank=True)

    class Meta:
        indexes = [models.Index(fields=["tree", "place"])]

    @property
    def spans(self) -> list[Span]:
        return SPANS.validate_python(self.stored_spans)

    @spans.setter
    def spans(self, spans: list[Span]) -> None:
        self.stored_spans = SPANS.dump_python(spans, mode="json")
        for name, value in summary(spans).items():
            setattr(self, name, value)
        if self.runs == [[self.kind, len(self.text)]]:
            self.runs = None

    @property
    def notes_revision(self) -> str:
        return revision_of(self.chapter, self.tags)

    @property
    def stretches(self) -> list[tuple[str, str]]:
        """Its text as (origin, text)."""
        found, start = [], 0
        for origin, length in self.runs or [(self.kind, len(self.text))]:
            found.append((origin, self.text[start : start + length]))
            start += length
        return found


class Comment(models.Model):
    tree = models.ForeignKey(Tree, models.CASCADE, related_name="comments")
    node = models.ForeignKey(Node, models.DO_NOTHING, related_name="comments")
    author = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    credit = models.CharField(max_length=200, blank=True)
    """Its author according to an imported file."""
    text = models.TextField()
    created_at = models.DateTimeField(auto_now_add=True)


class Cursor(models.Model):
    """Where someone last stood in a tree."""

    tree = models.ForeignKey(Tree, models.CASCADE, related_name="cursors")
    user = models.ForeignKey(User, models.CASCADE, related_name="+")
    node = models.ForeignKey(Node, models.DO_NOTHING, related_name="+")
    moved_at = models.DateTimeField(auto_now=True)

    class Meta:
        constraints = [models.UniqueConstraint(fields=["tree", "user"], name="one_cursor")]


class Piece(models.Model):
    """A published path. It is a copy, and its public pages read nothing else."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    tree = models.ForeignKey(Tree, models.CASCADE, related_name="pieces")
    published_by = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    published_at = models.DateTimeField(auto_now_add=True)
    title = models.CharField(max_length=100)
    byline = models.CharField(max_length=100, blank=True)
    stretches = models.JSONField()
    label = models.JSONField()
    choices = models.JSONField()
    """Each choice that cost bits, with the drafts passed over if those are shared."""
    multiverse = models.JSONField(default=list)
    """The satisfactory branches as [index of the parent, stretches], if they are shared."""
    offered = models.BooleanField(default=False)
    """An owner offers it to the home page's gallery."""

    hidden = False
    """Whether the admin has hidden it. `pieces_of` sets this."""

    def get_absolute_url(self) -> str:
        return reverse("curation:piece", args=[self.pk])

    @property
    def revision(self) -> str:
        """Identifies all that it takes from its tree."""
        return revision_of(self.stretches, self.label, self.choices, self.multiverse)

    @property
    def headline(self) -> str:
        return headline(self.label)

    @property
    def excerpt(self) -> str:
        """The start of what follows the prompt."""
        body = "".join(text for origin, text in self.stretches if origin != "prompt")
        return Truncator(" ".join((body or self.stretches[0][1])[:1000].split())).chars(240)
