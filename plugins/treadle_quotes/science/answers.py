"""What a model says of new texts, and why."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np
from scipy.special import logsumexp

from treadle_quotes.science import grams
from treadle_quotes.science.intake import READ, folded
from treadle_quotes.science.meaning import Floats, nearest, sizes_of
from treadle_quotes.science.model import Model, Scores, logits, probabilities
from treadle_quotes.science.places import place
from treadle_quotes.science.records import Answer, Guess, Neighbour, Odds, Word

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
    """The label's probability, fading to 0 as a text gets half as familiar as it should be. Junk thus cannot win."""
    if label not in model.corpus.labels:
        return [0.0] * len(texts)
    scores = model.members.score_texts(texts, embed(texts))
    odds = probabilities(scores, model.recipe.weights)[:, model.corpus.labels.index(label)]
    fade = (2 * scores["familiarity"] / max(model.recipe.unfamiliar_below, 1e-6) - 1).clip(0, 1)
    return [float(value) if text.strip() else 0.0 for text, value in zip(texts, odds * fade, strict=True)]


def answer(model: Model, embed: Embed, text: str, places: bytes = b"") -> Answer:
    corpus, rows = model.corpus, model.members.rows
    similarities = corpus.vectors @ embed([text])[0]
    scores = model.members.score(similarities[None], sizes_of([text]), grams.grams_of([text]))
    [best], [odds] = guesses(model, [text], scores), probabilities(scores, model.recipe.weights)
    close = rows[nearest(similarities[rows], NEIGHBOURHOOD)]
    return Answer(
        **vars(best),
        odds=_best(model, odds),
        nearest=[
            Neighbour(
                int(corpus.ids[row]), corpus.texts[row], corpus.labels[corpus.truth[row]], float(similarities[row])
            )
            for row in close[:NEAREST]
        ],
        words=_words(model, embed, text[:READ], int(odds.argmax()), close),
        place=place(places, corpus.ids, similarities),
    )


def _best(model: Model, odds: Floats) -> list[Odds]:
    return [Odds(model.corpus.labels[at], float(odds[at])) for at in np.argsort(-odds, kind="stable")[:LABELS_SHOWN]]


def _words(model: Model, embed: Embed, text: str, label: int, close: np.ndarray) -> list[Word]:
    """Take out each word in turn, and see how far the label's log-odds fall."""
    words = list({folded(word): word for word in grams.WORD.findall(text)}.values())
    if len(words) > WORDS_TRIED:
        words = [words[at] for at in np.argsort(-_promise(model, words, label), kind="stable")[:WORDS_TRIED]]
    texts = [text, *(_without(text, word) for word in words)]
    # Small changes leave the neighbourhood alone, so the rest of a large corpus need not be read again.
    members, vectors = model.members, embed(texts)
    rows = close[np.argsort(model.corpus.truth[close], kind="stable")]
    needed = np.union1d(rows, members.landmarks)
    similarities = np.zeros((len(texts), len(model.corpus.ids)), np.float32)
    similarities[:, needed] = vectors @ model.corpus.vectors[needed].T
    scores = replace(members, rows=rows).score(similarities, sizes_of([text] * len(texts)), grams.grams_of(texts))
    scores["prior"] = members.prior
    values = logits(scores, model.recipe.weights)
    odds = values[:, label] - logsumexp(np.delete(values, label, 1), axis=1)
    found = [
        Word(word, float(fall)) for word, fall in zip(words, odds[0] - odds[1:], strict=True) if abs(fall) > SLIGHT
    ]
    return sorted(found, key=lambda word: -word.weight)


def _promise(model: Model, words: list[str], label: int) -> np.ndarray:
    """Which words are worth trying: those whose wording says most about the label, else the longest."""
    if not model.members.wording:
        return np.array([len(word) for word in words])
    alone = grams.score(grams.grams_of(words)["words"], model.members.wording["words"])
    return np.asarray(np.abs(alone[:, label] - alone.mean(1)))


def _without(text: str, word: str) -> str:
    return " ".join(grams.WORD.sub(lambda found: "" if folded(found[0]) == folded(word) else found[0], text).split())
