"""Measuring a model on held-out rows."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from scipy.stats import binomtest

from treadle.sdk.compute import finish
from treadle_quotes.science.answers import Embed
from treadle_quotes.science.corpus import HELD_OUT, PARTS, Corpus, sample
from treadle_quotes.science.embeddings import Ints, nearest
from treadle_quotes.science.model import Model, fit, probabilities
from treadle_quotes.science.recipes import choose
from treadle_quotes.science.records import Comparison, Judged, LabelFigures, Method, Report, Share

COMPARED = 1500
MOST_SUSPECTS = 200
SUSPECT_BELOW = 0.1
SURE = 0.6
RIVALS = 4
BINS = 15
AT_ONCE = 2000


def share(right: np.ndarray) -> Share:
    interval = binomtest(int(right.sum()), len(right)).proportion_ci(method="wilson")
    return Share(float(right.mean()), float(interval.low), float(interval.high), len(right))


def calibration_error(confidence: np.ndarray, right: np.ndarray) -> float:
    """The expected gap between confidence and accuracy, over bins of equal width."""
    bins = (confidence * BINS).astype(int).clip(max=BINS - 1)
    return float(np.abs(np.bincount(bins, weights=confidence - right)).sum() / len(right))


def measure(model: Model) -> tuple[Report | None, list[Judged]]:
    """The report on the held-out rows, and the guesses for the held-out, suspect and mapped rows."""
    corpus = model.corpus
    # Choose the recipe again. The model's own may come from an earlier version, which held out other rows.
    recipe, mapped = finish(choose(corpus, model.method)), corpus.mapped
    judged = list(_judge(model, mapped[corpus.truth[mapped] < 0], held_out=False))
    for parts in ((first, first + PARTS // 2) for first in range(PARTS // 2)):
        learn, check = corpus.split(parts)
        if len(learn) and len(check):
            judged += _judge(Model(model.method, recipe, fit(corpus, learn, recipe.k)), check, parts == HELD_OUT)
    suspects = sorted((each for each in judged if each.suspect), key=lambda each: -each.confidence)[:MOST_SUSPECTS]
    listed, shown = {each.quote_id for each in suspects}, set(corpus.ids[mapped].tolist())
    kept = [
        replace(each, suspect=each.quote_id in listed)
        for each in judged
        if each.held_out or each.quote_id in listed or each.quote_id in shown
    ]
    held_out = [each for each in judged if each.held_out]
    return _report(corpus, held_out) if held_out else None, kept


def _judge(model: Model, unseen: Ints, held_out: bool) -> Iterator[Judged]:
    corpus = model.corpus
    learnt = set(corpus.truth[model.members.rows].tolist())
    for rows in (unseen[at : at + AT_ONCE] for at in range(0, len(unseen), AT_ONCE)):
        every = probabilities(model.members.score_rows(rows), model.recipe.weights)
        for row, truth, odds, best in zip(rows, corpus.truth[rows], every, nearest(every, RIVALS), strict=True):
            yield Judged(
                quote_id=int(corpus.ids[row]),
                label=corpus.labels[truth] if truth >= 0 else "",
                guess=corpus.labels[best[0]],
                confidence=float(odds[best[0]]),
                rivals=[corpus.labels[at] for at in best],
                held_out=held_out,
                suspect=bool(truth in learnt and odds[truth] < SUSPECT_BELOW and odds[best[0]] >= SURE),
            )


def _report(corpus: Corpus, judged: list[Judged]) -> Report:
    right = np.array([each.guess == each.label for each in judged])
    cells = Counter((each.label, each.guess) for each in judged)
    true, guessed = Counter(each.label for each in judged), Counter(each.guess for each in judged)
    labels = [
        LabelFigures(
            label=label,
            rows=rows,
            held_out=true[label],
            precision=_ratio(cells[label, label], guessed[label]),
            recall=_ratio(cells[label, label], true[label]),
            f1=_ratio(2 * cells[label, label], true[label] + guessed[label]),
        )
        for label, rows in Counter(corpus.labels[at] for at in corpus.truth[corpus.labelled]).most_common()
    ]
    error = calibration_error(np.array([each.confidence for each in judged]), right)
    return Report(share(right), error, labels, [(*cell, count) for cell, count in cells.most_common()])


def _ratio(part: int, whole: int) -> float | None:
    return part / whole if whole else None


def compare(model: Model, other: Method, embed_other: Embed) -> Comparison | None:
    """Both methods and the majority label, each trained and tested on the same sample."""
    ours = model.corpus.only(sample(model.corpus.labelled, COMPARED))
    learn, check = ours.split(HELD_OUT)
    if not len(check):
        return None
    truth, recipes = ours.truth[check], {}
    accuracy = {"majority": share(truth == np.bincount(ours.truth[learn]).argmax())}
    for method, corpus in (model.method, ours), (other, replace(ours, vectors=embed_other(ours.texts))):
        recipes[method.name] = recipe = finish(choose(corpus, method))
        odds = probabilities(fit(corpus, learn, recipe.k).score_rows(check), recipe.weights)
        accuracy[method.name] = share(odds.argmax(1) == truth)
    return Comparison(len(ours.ids), accuracy, recipes["essay"])
