import zlib
from dataclasses import replace

import numpy as np
import pytest
from scipy.sparse import csr_array
from scipy.special import softmax
from sklearn.kernel_ridge import KernelRidge
from sklearn.linear_model import LogisticRegression
from sklearn.neighbors import KNeighborsClassifier

from treadle.sdk.compute import finish
from treadle_quotes.science import answers, embeddings, figures, map_layout, model_file, ngrams
from treadle_quotes.science.corpus import HELD_OUT, corpus_of, unit
from treadle_quotes.science.learner import learn, most_informative
from treadle_quotes.science.model import probabilities
from treadle_quotes.science.recipes import choose
from treadle_quotes.science.records import Method

AUTO, ESSAY = Method("auto", "none"), Method("essay", "none")


def clusters(rows=300, labels=3, noise=0.6, seed=0):
    """Texts that say nothing, and vectors around one axis for each label."""
    truth = np.arange(rows) % labels
    vectors = unit(
        np.eye(max(8, labels))[truth] + noise * np.random.default_rng(seed).normal(size=(rows, max(8, labels)))
    )
    return corpus_of([(row, f"q{seed}x{row}", f"L{label}") for row, label in enumerate(truth)], vectors)


def test_copies_of_a_text_share_a_part():
    quotes = [
        (row, f"Line {row % 40}".upper() if row % 3 else f"line  {row % 40}", "ab"[row % 7 > 2]) for row in range(200)
    ]
    parts = corpus_of(quotes, np.zeros((200, 2))).parts.reshape(5, 40)
    assert (parts == parts[0]).all() and np.bincount(parts[0]).tolist() == [4] * 10


@pytest.mark.parametrize("method", [AUTO, ESSAY])
def test_held_out_rows_choose_nothing(method):
    corpus = clusters()
    spoilt = corpus.vectors.copy()
    spoilt[corpus.split(HELD_OUT)[1]] *= -1
    assert finish(choose(corpus, method)) == finish(choose(replace(corpus, vectors=spoilt), method))


def test_the_essays_method_is_cosine_knn_swept_to_the_root_of_n():
    corpus, new = clusters(labels=2), clusters(labels=2, seed=1)
    neighbours = corpus.truth[embeddings.nearest(new.vectors @ corpus.vectors.T, 9)]
    curve = embeddings.recall_curve(neighbours, new.truth, 2)
    for k in 1, 5, 9:
        expected = KNeighborsClassifier(k, metric="cosine").fit(corpus.vectors, corpus.truth).predict(new.vectors)
        assert (embeddings.votes(neighbours[:, :k], 2).argmax(1) == expected).all()
        assert curve[k - 1] == np.mean(expected == new.truth)
    assert curve[1] == curve[0], "A tie goes to the nearer neighbour."
    recipe = finish(choose(corpus, ESSAY))
    assert list(recipe.tried) == [str(k) for k in range(1, 18)]
    assert recipe.tried[str(recipe.k)] == max(recipe.tried.values())


@pytest.mark.parametrize("exact, tolerance", [(1000, 1e-3), (10, 0.1)])
def test_kernel_ridge_agrees_with_scikit_learn(monkeypatch, exact, tolerance):
    monkeypatch.setattr(embeddings, "EXACT", exact)
    corpus, new = clusters(), clusters(seed=1).vectors
    targets, same = np.eye(3, dtype=np.float32)[corpus.truth], np.ones(300, np.float32)
    peer = KernelRidge(alpha=embeddings.RIDGE, kernel="rbf", gamma=embeddings.SHARPNESS / 2).fit(
        corpus.vectors, targets
    )
    landmarks, coefficients = embeddings.fit_ridge(corpus.vectors, same, csr_array(targets))
    ours = embeddings.kernel(new @ corpus.vectors[landmarks].T, same, same) @ coefficients
    assert ours == pytest.approx(peer.predict(new), abs=tolerance)


def test_logistic_regression_agrees_with_scikit_learn():
    corpus, new = clusters(), clusters(seed=1).vectors
    peer = LogisticRegression(C=embeddings.FREEDOM, fit_intercept=False, tol=1e-6).fit(corpus.vectors, corpus.truth)
    ours = softmax(new @ embeddings.fit_logistic(corpus.vectors, corpus.truth, 3), axis=1)
    assert ours == pytest.approx(peer.predict_proba(new), abs=2e-3)


def test_thinning_large_data_keeps_a_rare_label(monkeypatch):
    monkeypatch.setattr(embeddings, "LOGISTIC_ROWS", 30)
    corpus = clusters(3000, noise=0.05)
    rows = np.flatnonzero((corpus.truth < 2) | (corpus.ids == 2))
    weights = embeddings.fit_logistic(corpus.vectors[rows], corpus.truth[rows], 3)
    assert ((corpus.vectors @ weights).argmax(1) == corpus.truth).all()


def test_probabilities_are_calibrated_on_new_rows():
    model, new = finish(learn(clusters(1000), AUTO)), clusters(3000, seed=1)
    odds = probabilities(model.members.score_texts(new.texts, new.vectors), model.recipe.weights)
    right = odds.argmax(1) == new.truth
    assert 0.7 < right.mean() < 0.9 and figures.calibration_error(odds.max(1), right) < 0.05


def test_wording_is_chosen_when_only_wording_tells():
    quotes = [(row, f"{('thee', 'you')[row % 2]} n{row}", "ab"[row % 2]) for row in range(200)]
    recipe = finish(choose(corpus_of(quotes, clusters(200, labels=1).vectors), AUTO))
    assert (recipe.name, recipe.tried[recipe.name]) == ("Word and letter n-grams", 1)


def test_figures_match_hand_calculations():
    wilson = figures.share(np.arange(10) < 8)
    assert (wilson.low, wilson.high) == pytest.approx((0.4902, 0.9433), abs=1e-4)
    assert figures.calibration_error(np.array([0.9, 0.9, 0.5, 0.5]), np.array([1, 0, 1, 1])) == pytest.approx(0.45)


def test_a_wrong_label_is_suspected():
    corpus = clusters(noise=0.1)
    corpus.truth[30] = 1
    report, judged = figures.measure(finish(learn(corpus, AUTO)))
    assert [(each.quote_id, each.guess) for each in judged if each.suspect] == [(30, "L0")]
    assert report.accuracy.of == sum(count for _, _, count in report.confusion) == 60


def test_mapped_quotes_are_guessed_by_a_model_that_never_saw_them():
    corpus = clusters(noise=0.1)
    corpus.truth[:3] = -1
    noise = replace(corpus, vectors=unit(np.random.default_rng(0).normal(size=(300, 300))))
    told, untold = (figures.measure(finish(learn(each, AUTO)))[1] for each in (corpus, noise))
    assert sorted((each.quote_id, each.guess) for each in told) == [(row, f"L{row % 3}") for row in range(300)]
    assert np.mean([each.guess == each.label for each in untold]) < 0.45


def test_the_queue_starts_between_two_labels():
    corpus = clusters(noise=0.1)
    corpus.truth[:10] = -1
    corpus.vectors[7] = unit(np.eye(8)[:2].sum(0, keepdims=True))
    queue = most_informative(finish(learn(corpus, AUTO)))
    assert queue[0] == 7 and sorted(queue) == list(range(10))


@pytest.mark.parametrize("method", [AUTO, ESSAY])
@pytest.mark.parametrize("rows, labels", [(2, 2), (7, 7), (1200, 1000)])
def test_few_rows_for_each_label_still_give_a_model(method, rows, labels):
    corpus = clusters(rows, labels, noise=0.001)
    model = model_file.loads(model_file.dumps(finish(learn(corpus, method))))
    answer = answers.answer(model, lambda texts: corpus.vectors[[1] * len(texts)], "q0x1")
    assert answer.label == answer.nearest[0].label == "L1"


def test_a_saved_model_answers_as_before():
    model, new = finish(learn(clusters(), AUTO)), clusters(20, seed=1)
    before, after = (
        probabilities(each.members.score_texts(model.corpus.texts[:20], new.vectors), each.recipe.weights)
        for each in (model, model_file.loads(model_file.dumps(model)))
    )
    assert after == pytest.approx(before, abs=2e-3)


@pytest.mark.parametrize("rows", [2, 60])
def test_a_mapped_quote_is_placed_on_itself(rows):
    corpus = clusters(rows, 2)
    laid_out = map_layout.lay_out(corpus.ids, corpus.vectors)
    _, *expected = map_layout.unpacked(laid_out)[1]
    assert map_layout.place(laid_out, corpus.ids, corpus.vectors @ corpus.vectors[1]) == pytest.approx(
        expected, abs=1e-3
    )


def test_features_are_the_hashes_that_saved_versions_rely_on():
    expected = {"words": ["o"], "pairs": ["o", "!", "o !"], "letters": [" o", "o!", "! ", " o!", "o! ", " o! "]}
    found = {kind: set(marks.indices) for kind, marks in ngrams.grams_of(["O!"]).items()}
    assert found == {kind: {zlib.crc32(each.encode()) % 2**21 for each in expected[kind]} for kind in expected}
