"""What a project has kept and voted for, as a search uses it."""

from django.db.models import Q

from treadle_coiner.lexicon.words import lexicon_of, tallied
from treadle_coiner.models import Search, Word
from treadle_coiner.science.requests import Piece, Suggestion
from treadle_coiner.science.suggestions import Example
from treadle_coiner.science.taste import Rating, Taste, learn

LATEST = 500
LIKED = 4


def taste_of(search: Search) -> Taste:
    """A word counts as passed over only if another from its search was kept."""
    chosen_from = Word.objects.filter(project=search.project_id, kept=True).values("search")
    words = Word.objects.filter(Q(kept=True) | Q(search__in=chosen_from), project=search.project_id)
    return learn(
        Rating(word.word, tuple(Piece(**each) for each in word.pieces), word.kept * _with_votes(word))
        for word in tallied(words).order_by("-created_at")[:LATEST]
    )


def _with_votes(word: Word) -> float:
    score: int = word.score  # type: ignore[attr-defined]
    return max(-1, min(1 + score / 2, 2))


def liked_words(search: Search) -> list[Example]:
    """The lexicon's best blends, as examples for a language model."""
    return [
        (word.definition[:200], Suggestion(word.word, *sources))
        for word in lexicon_of(search.project, order="votes")[: 5 * LIKED]
        if len(sources := [piece["source"] for piece in word.pieces]) == 2 and all(sources) and _with_votes(word) >= 1
    ][:LIKED]
