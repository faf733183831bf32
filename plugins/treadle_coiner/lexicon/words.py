"""A project's words: keeping, editing, voting and finding them."""

from collections.abc import Iterable

from django.db import IntegrityError, transaction
from django.db.models import Count, OuterRef, Q, QuerySet, Subquery, Sum
from django.db.models.functions import Coalesce
from django.urls import reverse

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity, record_usage
from treadle.sdk.revisions import check_revision, revision_of
from treadle_coiner.access import may_remove
from treadle_coiner.models import Vote, Word
from treadle_coiner.science.examples import uses
from treadle_coiner.topics import coiner_topic, search_topic

ORDERS = {"word": ("word",), "votes": ("-score", "word"), "newest": ("-created_at", "word")}


def tallied(words: QuerySet[Word], user: User | None = None) -> QuerySet[Word]:
    """With their `score`, the user's own `vote`, and how many people `guessed` and `guessed_right`."""
    votes = Vote.objects.filter(word=OuterRef("pk")).values("word")
    own = votes.filter(user=user) if user else votes.none()
    return words.annotate(
        score=Coalesce(Subquery(votes.annotate(total=Sum("value")).values("total")), 0),
        vote=Coalesce(Subquery(own.values("value")), 0),
        guessed=Count("guesses", filter=Q(guesses__counts=True)),
        guessed_right=Count("guesses", filter=Q(guesses__counts=True, guesses__right=True)),
    )


def lexicon_of(project: Project, user: User | None = None, query: str = "", order: str = "word") -> QuerySet[Word]:
    words = Word.objects.filter(project=project, kept=True)
    for term in query.split():
        words = words.filter(Q(word__icontains=term) | Q(definition__icontains=term) | Q(usage__icontains=term))
    return tallied(words, user).order_by(*ORDERS[order])


def cards_for(user: User, project: Project, words: Iterable[Word]) -> list[Word]:
    """The words, each saying whether the user may remove it. `project` must come from an access check."""
    cards = list(words)
    for word in cards:
        word.removable = may_remove(user, project, word)
    return cards


@transaction.atomic
def keep(word: Word, user: User, kept: bool) -> None:
    try:
        with transaction.atomic():
            changed = Word.objects.filter(pk=word.pk, kept=not kept).update(kept=kept, kept_by=user if kept else None)
    except IntegrityError as error:
        raise Refused(f"The lexicon already has “{word.word}”. Edit that entry, or remove it first.", 409) from error
    if changed and kept:
        url = reverse("coiner:lexicon", args=[word.project_id])
        log_activity(word.project, user, f"added “{word.word}” to the lexicon", url)
    if changed:
        _announce(word, user, "keep" if kept else "remove")
    Word.objects.filter(pk=word.pk, kept=False, search=None).delete()  # No page shows it any more.


@transaction.atomic
def edit(word: Word, user: User, changes: dict[str, str], revision: str | None, was: dict[str, str]) -> None:
    """`revision` guards the whole card against someone else's change, and `was` guards single fields."""
    word = Word.objects.select_for_update().get(pk=word.pk)
    check_revision(revision, word.revision)
    check_revision(revision_of(*was.values()), revision_of(*(getattr(word, name) for name in was)))
    changes = {name: " ".join(text.split()) for name, text in changes.items()}
    if changes.get("usage") and not uses(changes["usage"], word.word):
        raise Refused(f"The example must contain “{word.word}”.")
    if not all(text for name, text in changes.items() if name != "usage"):
        raise Refused("The definition and the pronunciation cannot be empty.")
    Word.objects.filter(pk=word.pk).update(**changes)
    _announce(word, user, "edit")


@transaction.atomic
def vote(word: Word, user: User, value: int) -> None:
    """1 is for, -1 against, and 0 takes a vote back."""
    if not word.kept:
        raise Refused("Only words in the lexicon can be voted on.", 409)
    Vote.objects.update_or_create(word=word, user=user, defaults={"value": value})
    _announce(word, user, "vote")


def _announce(word: Word, user: User, kind: str) -> None:
    record_usage(user, "coiner", kind, project=word.project)
    coiner_topic.publish(word.project_id, "lexicon")
    if word.search_id:
        search_topic.publish(word.search_id, "cards")
