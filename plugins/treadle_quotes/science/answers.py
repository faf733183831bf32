"""What a model says of new texts, and why."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import logsumexp

from treadle_quotes.science import ngrams
from treadle_quotes.science.embeddings import Floats, Ints, nearest, sizes_of
from treadle_quotes.science.map_layout import place
from treadle_quotes.science.model import Model, Scores, logits, probabilities
from treadle_quotes.science.records import Answer, Guess, Neighbour, Odds, Word
from treadle_quotes.science.texts import READ, folded

Embed = Callable[[list[str]], Floats]

LABELS_SHOWN = 9
NEAREST = 5
WORDS_TRIED = 8
NEIGHBOURHOOD = 500
SLIGHT = 0.02


def guess(model: Model, embed: Embed, texts: list[str]) -> list[Guess]:
    return guesses(model, texts, model.members.score_texts(texts, embed(texts)))


def guesses(model: Model, texts: list[str], scores: Scores) -> list[Guess]:
    odds, unfamiliar = (
        probabilities(scores, model.recipe.weights),
        scores["familiarity"] < model.recipe.unfamiliar_below,
    )
    return [
        Guess(text, model.corpus.labels[row.argmax()], float(row.max()), bool(strange) or not text.strip())
        for text, row, strange in zip(texts, odds, unfamiliar, strict=True)
    ]


def suggest(model: Model, embed: Embed, texts: list[str]) -> list[list[Odds]]:
    scores = model.members.score_texts(texts, embed(texts))
    return [_best(model, row) for row in probabilities(scores, model.recipe.weights)]


def sounds_like(model: Model, embed: Embed, texts: list[str], label: str) -> list[float]:
    """The label's probability, scaled down to 0 at half the familiarity threshold, so that junk cannot win."""
    if label not in model.corpus.labels:
        return [0.0] * len(texts)
    scores = model.members.score_texts(texts, embed(texts))
    odds = probabilities(scores, model.recipe.weights)[:, model.corpus.labels.index(label)]
    fade = (2 * scores["familiarity"] / max(model.recipe.unfamiliar_below, 1e-6) - 1).clip(0, 1)
    return [float(value) if text.strip() else 0.0 for text, value in zip(texts, odds * fade, strict=True)]


def answer(model: Model, embed: Embed, text: str, places: bytes = b"") -> Answer:
    corpus, rows = model.corpus, model.members.rows
    # One call of the encoder reads the text and its variants, each with one word taken out.
    words = _worth_trying(model, text[:READ])
    variants = [text[:READ], *(_without(text[:READ], word) for word in words)]
    vectors = embed(variants)
    similarities = corpus.vectors @ vectors[0]
    scores = model.members.score(vectors[:1], similarities[None], sizes_of([text]), ngrams.grams_of([text]))
    [best], [odds] = guesses(model, [text], scores), probabilities(scores, model.recipe.weights)
    close = rows[nearest(similarities[rows], NEIGHBOURHOOD)]
    falls = _falls(model, variants, vectors, int(odds.argmax()), close)
    mattered = [Word(word, float(fall)) for word, fall in zip(words, falls, strict=True) if abs(fall) > SLIGHT]
    return Answer(
        **vars(best),
        odds=_best(model, odds),
        nearest=[
            Neighbour(
                int(corpus.ids[row]), corpus.texts[row], corpus.labels[corpus.truth[row]], float(similarities[row])
            )
            for row in close[:NEAREST]
        ],
        words=sorted(mattered, key=lambda word: -word.weight),
        place=place(places, corpus.ids, similarities),
    )


def _best(model: Model, odds: Floats) -> list[Odds]:
    return [Odds(model.corpus.labels[at], float(odds[at])) for at in np.argsort(-odds, kind="stable")[:LABELS_SHOWN]]


def _worth_trying(model: Model, text: str) -> list[str]:
    """The words to try taking out: those whose n-grams most favour some label or, with no n-grams, the longest."""
    words = list({folded(word): word for word in ngrams.WORD.findall(text)}.values())
    if len(words) <= WORDS_TRIED:
        return words
    promise = np.array([len(word) / 1000 for word in words])
    if model.members.wording:
        promise += np.ptp(ngrams.score(ngrams.grams_of(words)["words"], model.members.wording["words"]), axis=1)
    return [words[at] for at in np.argsort(-promise, kind="stable")[:WORDS_TRIED]]


def _falls(model: Model, variants: list[str], vectors: Floats, label: int, close: Ints) -> Floats:
    """How far the label's log-odds fall from the first variant to each of the others."""
    # Taking out one word hardly changes the nearest quotes, so compare only with those and the landmarks.
    members, rows = model.members, close[np.argsort(model.corpus.truth[close], kind="stable")]
    needed = np.union1d(rows, members.landmarks)
    similarities = np.zeros((len(variants), len(model.corpus.ids)), np.float32)
    similarities[:, needed] = vectors @ model.corpus.vectors[needed].T
    sizes = sizes_of(variants[:1] * len(variants))
    scores = replace(members, rows=rows).score(vectors, similarities, sizes, ngrams.grams_of(variants))
    values = logits(scores | {"prior": members.prior}, model.recipe.weights)
    odds = values[:, label] - logsumexp(np.delete(values, label, 1), axis=1)
    return np.asarray(odds[0] - odds[1:])


def _without(text: str, word: str) -> str:
    return " ".join(ngrams.WORD.sub(lambda found: "" if folded(found[0]) == folded(word) else found[0], text).split())
