"""Training a model on a corpus, and choosing the quotes to label next."""

from collections import Counter
from collections.abc import Generator

import numpy as np

from treadle.sdk.errors import Refused
from treadle_quotes.science.corpus import Corpus, sample
from treadle_quotes.science.model import Model, fit, probabilities
from treadle_quotes.science.recipes import choose
from treadle_quotes.science.records import Method, Recipe, Step

SETTLED = 300
DRIFT = 0.1
"""A recipe chosen on `SETTLED` rows or more is reused until their number has changed by this share."""
POOL = 5000
QUEUE = 300


def check_labels(labels: set[str]) -> None:
    if len(named := labels - {""}) < 2:
        has = f"Every labelled row says “{named.pop()}”" if named else "No row has a label"
        raise Refused(f"{has}. A classifier needs at least two different labels.")


def learn(corpus: Corpus, method: Method, earlier: Recipe | None = None) -> Generator[Step, None, Model]:
    check_labels(set(corpus.labels))
    rows = len(corpus.labelled)
    if earlier and earlier.chosen_on >= SETTLED and abs(rows - earlier.chosen_on) <= DRIFT * earlier.chosen_on:
        recipe = earlier
    else:
        recipe = yield from choose(corpus, method)
    yield 0.9, "Learning from all the labelled quotes"
    return Model(method, recipe, fit(corpus, corpus.labelled, recipe.k))


def most_informative(model: Model) -> list[int]:
    """Unlabelled quotes whose two best labels are closest. Pairs of labels take turns, so the queue is varied."""
    rows = sample(np.flatnonzero(model.corpus.truth < 0), POOL)
    if not len(rows):
        return []
    odds = probabilities(model.members.score_rows(rows), model.recipe.weights)
    pairs = np.argpartition(odds, -2, axis=1)[:, -2:]
    margins = np.ptp(np.take_along_axis(odds, pairs, 1), axis=1)
    seen: Counter[frozenset[int]] = Counter()
    for row in np.argsort(margins, kind="stable"):
        pair = frozenset(pairs[row].tolist())
        margins[row] += 0.02 * seen[pair]
        seen[pair] += 1
    return list(model.corpus.ids[rows[np.argsort(margins, kind="stable")[:QUEUE]]].tolist())
