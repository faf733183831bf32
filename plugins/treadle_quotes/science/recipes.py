"""Choosing a recipe on validation folds. The held-out parts take no part in it."""

import math
from collections.abc import Generator

import numpy as np
from scipy.optimize import minimize
from scipy.special import log_softmax

from treadle_quotes.science import embeddings
from treadle_quotes.science.corpus import HELD_OUT, PARTS, Corpus, sample
from treadle_quotes.science.embeddings import Ints
from treadle_quotes.science.model import Scores, chunks, fit, joined, logits
from treadle_quotes.science.records import Method, Recipe, Step

ENOUGH = 2500
"""Folds are run until they have validated this many rows."""
USUAL = {
    "prior": 0.0,
    "ridge": 2.5,
    "logistic": 0.15,
    "neighbours": 6.0,
    "words": 0.6,
    "pairs": 0.4,
    "letters": 0.25,
    "votes": 4.0,
}
"""The initial weights. The fit stays near them when there are few validation rows."""
CANDIDATES = {
    "Sentence embeddings and n-grams": ["prior", "ridge", "logistic", "neighbours", "words", "pairs", "letters"],
    "Sentence embeddings": ["prior", "ridge", "logistic", "neighbours"],
    "Word and letter n-grams": ["prior", "words", "pairs", "letters"],
}
TURNED_AWAY = 0.03
"""The share of validation rows that are called unfamiliar."""
FEW = 10
FAMILIAR = 0.2
"""The threshold when fewer than `FEW` rows were validated."""

Fold = tuple[Ints, Ints]


def choose(corpus: Corpus, method: Method) -> Generator[Step, None, Recipe]:
    folds = _folds(corpus)
    truth = corpus.truth[np.concatenate([np.zeros(0, np.int64), *(check for _, check in folds)])]
    if method.name == "essay":
        yield 0.0, "Trying each K"
        return _choose_k(corpus, folds, truth)
    if not folds:
        name, members = next(iter(CANDIDATES.items()))
        return Recipe(name, {member: USUAL[member] for member in members}, FAMILIAR, len(corpus.labelled), 0, {})
    parts = []
    for done, (learn, check) in enumerate(folds):
        yield done / (len(folds) + 1), f"Validating, fold {done + 1} of {len(folds)}"
        parts.append(fit(corpus, learn).score_rows(check))
    scores = joined(parts)
    blends = {name: _blend(scores, members, truth) for name, members in CANDIDATES.items()}
    tried = {name: float(np.mean(logits(scores, weights).argmax(1) == truth)) for name, (weights, _) in blends.items()}
    # Akaike's criterion: each extra member must lower the loss by at least 1.
    best = min(blends, key=lambda name: blends[name][1] + len(CANDIDATES[name]) * (len(truth) >= 10 * FEW))
    return Recipe(best, blends[best][0], _threshold(scores), len(corpus.labelled), len(truth), tried)


def _folds(corpus: Corpus) -> list[Fold]:
    folds: list[Fold] = []
    for part in sorted(set(range(PARTS)) - set(HELD_OUT)):
        learn, check = corpus.split([part, *HELD_OUT])[0], corpus.split([part])[1]
        check = sample(check[np.isin(corpus.truth[check], corpus.truth[learn])], ENOUGH)
        if len(check) and sum(len(earlier) for _, earlier in folds) < ENOUGH:
            folds.append((learn, check))
    return folds


def _choose_k(corpus: Corpus, folds: list[Fold], truth: Ints) -> Recipe:
    if not folds:
        return Recipe("Cosine KNN", {"votes": USUAL["votes"]}, FAMILIAR, len(corpus.labelled), 0, {}, k=1)
    most = min(math.isqrt(len(corpus.labelled)), *(len(learn) for learn, _ in folds))
    found, familiarity = [], []
    for learn, check in folds:
        known = corpus.vectors[learn]
        for chunk in chunks(len(check), corpus):
            similarities = corpus.vectors[check[chunk]] @ known.T
            found.append(corpus.truth[learn][embeddings.nearest(similarities, most)])
            familiarity.append(similarities.max(1))
    neighbours = np.concatenate(found)
    curve = embeddings.recall_curve(neighbours, truth, len(corpus.labels))
    k = int(np.argmax(curve)) + 1
    scores = {
        "votes": embeddings.votes(neighbours[:, :k], len(corpus.labels)),
        "familiarity": np.concatenate(familiarity),
    }
    weights, _ = _blend(scores, ["votes"], truth)
    tried = {str(each): recall for each, recall in enumerate(curve, 1)}
    return Recipe("Cosine KNN", weights, _threshold(scores), len(corpus.labelled), len(truth), tried, k)


def _blend(scores: Scores, members: list[str], truth: Ints) -> tuple[dict[str, float], float]:
    """The weights under which the true labels are likeliest, and their loss. This also calibrates."""
    usual = np.array([USUAL[member] for member in members])
    spread = np.where(usual > 0, usual, 0.5)
    stacked = np.stack([scores[member] for member in members], -1) * spread
    true_total = stacked[np.arange(len(truth)), truth].sum(0)
    start = usual / spread

    def loss(weights: np.ndarray) -> tuple[float, np.ndarray]:
        odds = log_softmax(stacked @ weights, axis=1)
        value = -odds[np.arange(len(truth)), truth].sum() + ((weights - start) ** 2).sum() / 2
        return value, np.tensordot(np.exp(odds), stacked, 2) - true_total + weights - start

    bounds = [(None if member == "prior" else 0.01, None) for member in members]
    best = minimize(loss, start, jac=True, method="L-BFGS-B", bounds=bounds, options={"ftol": 1e-5})
    return dict(zip(members, (best.x * spread).tolist(), strict=True)), float(best.fun)


def _threshold(scores: Scores) -> float:
    familiarity = scores["familiarity"]
    return float(np.quantile(familiarity, TURNED_AWAY)) if len(familiarity) >= FEW else FAMILIAR
