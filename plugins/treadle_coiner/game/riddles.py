"""The guessing game, played by people."""

import random

from django.db import transaction

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import Project, record_usage
from treadle_coiner.models import Guess, Word
from treadle_coiner.science.guessability import LINEUP
from treadle_coiner.topics import coiner_topic


def unguessed(project: Project, user: User) -> list[Word]:
    """Other people's words first."""
    words = Word.objects.filter(project=project, kept=True).exclude(guesses__user=user).order_by("id")
    return sorted(words, key=lambda word: word.created_by_id == user.pk)


def lineup(word: Word, user: User) -> list[str]:
    """The word among its decoys. Asking again gives the same line-up."""
    return random.Random(f"{word.pk}:{user.pk}").sample([word.word, *word.decoys[: LINEUP - 1]], LINEUP)


@transaction.atomic
def guess(word: Word, user: User, choice: str) -> Guess:
    """Only a person's first guess at a word stands."""
    if not word.kept or choice not in lineup(word, user):
        raise Refused("That word is not in the line-up. Reload the page for a new one.", 409)
    fresh = user.pk not in (word.created_by_id, word.kept_by_id) and not word.votes.filter(user=user).exists()
    made, new = Guess.objects.get_or_create(
        word=word, user=user, defaults={"right": choice == word.word, "counts": fresh}
    )
    if new:
        outcome = "known" if not fresh else "right" if made.right else "wrong"
        record_usage(user, "coiner", "guess", project=word.project, tool=outcome)
        coiner_topic.publish(word.project_id, "lexicon")
    return made
