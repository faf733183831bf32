"""The quote classifier: accuracy on four public sets against baselines trained in the same run, and speed."""

import csv
import math
import os
import random
import statistics
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil

from benchmarks.figures import Figure
from benchmarks.quotes.forms import FORMS, SPEAKERS
from treadle.sdk import compute
from treadle.sdk.compute import finish
from treadle.sdk.language import named
from treadle_quotes.readers.files import File
from treadle_quotes.readers.intake import preview_quotes
from treadle_quotes.readers.previews import Choices
from treadle_quotes.science import answers, tasks
from treadle_quotes.science.corpus import corpus_of, unit
from treadle_quotes.science.embeddings import Floats
from treadle_quotes.science.figures import calibration_error
from treadle_quotes.science.learner import learn
from treadle_quotes.science.model import Model
from treadle_quotes.science.records import Method

SETS = ["othello_speakers", "shakespeare_plays", "banking77", "clinc150"]
ENCODER = named("all-MiniLM-L6-v2")
METHOD = Method("auto", ENCODER.source, ENCODER.revision)
TASKS = "treadle_quotes.science.tasks"


def add_options(parser: ArgumentParser) -> None:
    data = os.environ.get("TREADLE_BENCH_DATA") or Path(__file__).parents[3] / "shared" / "data"
    parser.add_argument("--data", type=Path, default=data, help="the folder that holds quotes/")
    parser.add_argument("--only", choices=list(PARTS), action="append", help="one part; may be repeated")
    parser.add_argument("--set", choices=SETS, action="append", help="one set for accuracy; may be repeated")
    parser.add_argument("--rows", type=int, default=100_000, help="the size for predict_ms and read_100k_s")


def measure(options: Namespace) -> list[Figure]:
    return [figure for part in options.only or PARTS for figure in PARTS[part](options)]


def _read(options: Namespace, name: str, part: str) -> tuple[list[str], list[str]]:
    with (options.data / "quotes" / name / f"{part}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row.get("label", "") for row in rows]


def _baselines(
    known: list[str], known_vectors: Floats, truth: list[str], texts: list[str], vectors: Floats
) -> dict[str, np.ndarray]:
    """The labels that scikit-learn's usual classifiers give the texts."""
    from scipy.sparse import csr_array, hstack
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.neighbors import KNeighborsClassifier
    from sklearn.pipeline import make_union
    from sklearn.svm import LinearSVC

    tfidf = make_union(
        TfidfVectorizer(ngram_range=(1, 2), sublinear_tf=True),
        TfidfVectorizer(analyzer="char_wb", ngram_range=(2, 5), sublinear_tf=True),
    )
    embedded, ngrams = (known_vectors, vectors), (tfidf.fit_transform(known), tfidf.transform(texts))
    both = [hstack([csr_array(dense), sparse], "csr") for dense, sparse in zip(embedded, ngrams, strict=True)]
    peers = {
        "KNN": (KNeighborsClassifier(10, weights="distance", metric="cosine"), embedded),
        "logistic": (LogisticRegression(C=10, max_iter=1000), embedded),
        "n-gram SVM": (LinearSVC(random_state=0), ngrams),
        "SVM on both": (LinearSVC(random_state=0), both),
    }
    with ThreadPoolExecutor(2) as pool:  # The SVMs each use one core.
        fits = {name: pool.submit(peer.fit, learnt, truth) for name, (peer, (learnt, _)) in peers.items()}
    return {name: fits[name].result().predict(asked) for name, (_, (_, asked)) in peers.items()}


def _accuracy(options: Namespace) -> list[Figure]:
    figures, accuracies, errors = [], [], []
    for name in options.set or SETS:
        (known, truth), (texts, labels) = _read(options, name, "train"), _read(options, name, "test")
        # Both sides get the same embeddings, made once.
        known_vectors, vectors = tasks.vectors_of(METHOD, known), tasks.vectors_of(METHOD, texts)
        model = finish(learn(corpus_of(list(zip(range(len(known)), known, truth, strict=True)), known_vectors), METHOD))
        guesses = answers.guesses(model, texts, model.members.score_texts(texts, vectors))
        predicted = _baselines(known, known_vectors, truth, texts, vectors)
        scores = {peer: 100 * float(np.mean(each == np.array(labels))) for peer, each in predicted.items()}
        baseline = max(scores.values())
        right = np.array([each.label == label for each, label in zip(guesses, labels, strict=True)])
        accuracies.append(100 * float(right.mean()))
        floor = baseline - max(1, math.sqrt(baseline * (100 - baseline) / len(right)))
        listed = ", ".join(f"{peer} {score:.1f}" for peer, score in scores.items())
        figures.append(Figure(name, accuracies[-1], f"% right; {listed}", round(floor, 1)))
        if name in ("banking77", "clinc150"):
            errors.append(calibration_error(np.array([each.confidence for each in guesses]), right))
        if name == "clinc150":
            figures += _scope(model, texts, vectors, _read(options, name, "out_of_scope")[0])
    if options.set:
        return figures
    return [
        Figure("mean_accuracy", statistics.fmean(accuracies), "% right, over the four sets", at_least=77),
        Figure("calibration_error", max(errors), "the worse of the two large sets, 15 bins", at_most=0.05),
        *figures,
    ]


def _scope(model: Model, inside: list[str], vectors: Floats, outside: list[str]) -> list[Figure]:
    within = model.members.score_texts(inside, vectors)["familiarity"]
    beyond = model.members.score_texts(outside, tasks.vectors_of(METHOD, outside))["familiarity"]
    own, exact = model.recipe.unfamiliar_below, np.quantile(within, 0.05)
    return [
        Figure("out_of_scope_recall", float(np.mean(beyond < own)), "with the threshold from validation", 0.85),
        Figure("in_scope_kept", float(np.mean(within >= own)), "with the same threshold", 0.95),
        Figure("out_of_scope_recall_at_95", float(np.mean(beyond < exact)), "keeping exactly 95% of test rows", 0.85),
    ]


def _seconds(action: Callable[[], object]) -> float:
    start = time.perf_counter()
    action()
    return time.perf_counter() - start


def _speed(options: Namespace) -> list[Figure]:
    from sentence_transformers import SentenceTransformer

    texts, labels = _read(options, "banking77", "train")
    some = random.Random(0).sample(texts, 2000)
    peer = SentenceTransformer(str(ENCODER.fetch()), device="cpu")
    peer.encode(some[:64])
    tasks.vectors_of(METHOD, some[:64])
    rounds = [(_seconds(lambda: peer.encode(some)), _seconds(lambda: tasks.vectors_of(METHOD, some))) for _ in range(2)]
    theirs, ours = map(min, zip(*rounds, strict=True))

    def train() -> None:
        vectors = b"".join(tasks.embed(METHOD, texts[at : at + 1000]) for at in range(0, len(texts), 1000))
        finish(tasks.train(METHOD, list(zip(range(len(texts)), texts, labels, strict=True)), vectors, None))

    return [
        Figure("vs_sentence_transformers", theirs / ours, f"{len(some) / ours:.0f} texts a second", at_least=2),
        Figure("train_10k_s", _seconds(train), f"{len(texts):,} texts to a saved version", at_most=60),
    ]


def _large(options: Namespace) -> list[Figure]:
    """Rows are jittered copies of 5,000 real ones. That saves embedding them all, and costs prediction the same."""
    texts, labels = (each[::3] for each in _read(options, "clinc150", "train"))
    generator = np.random.default_rng(0)
    picks = generator.integers(len(texts), size=options.rows)
    vectors = tasks.vectors_of(METHOD, texts)[picks]
    vectors = unit(vectors + 0.02 * generator.standard_normal(vectors.shape, np.float32))
    quotes = [(row, f"{texts[pick]} {row}", labels[pick]) for row, pick in enumerate(picks)]
    start = time.perf_counter()
    trained = compute.run(f"{TASKS}:train", METHOD, quotes, vectors.astype("<f2").tobytes(), None)
    fitting = time.perf_counter() - start
    compute.ask(f"{TASKS}:query", "large", trained.file, "answer", "Ready?")
    times = []
    for text in _read(options, "clinc150", "test")[0][::45]:
        start = time.perf_counter()
        compute.ask(f"{TASKS}:query", "large", None, "answer", text)
        times.append(1000 * (time.perf_counter() - start))
    peak = max(map(_peak_gb, psutil.Process().children()))
    return [
        Figure("predict_ms", statistics.median(times), f"median, with reasons, on {options.rows:,} rows", at_most=50),
        Figure("memory_gb", peak, "the peak of the training or the answering process", at_most=3),
        Figure("fit_large_s", fitting, "training on those rows, once they are embedded"),
    ]


def _peak_gb(process: psutil.Process) -> float:
    status = Path("/proc", str(process.pid), "status").read_text()
    return int(status.partition("VmHWM:")[2].split()[0]) * 1024 / 1e9


def _reading(options: Namespace) -> list[Figure]:
    """Through the capped process, as a preview goes."""
    texts = _read(options, "clinc150", "train")[0]
    rows = [(f"{texts[at % len(texts)]}, no. {at}", SPEAKERS[at % 7 % 3]) for at in range(options.rows)]
    times = {}
    for form, write in FORMS.items():
        files, start = [File(form, write(rows))], time.perf_counter()
        preview = compute.parse(preview_quotes, files, Choices())
        times[form] = time.perf_counter() - start
        if (preview.rows, len(preview.labels), preview.problem) != (len(rows), 3, ""):
            raise AssertionError(f"{form} was misread: {preview}")
    slowest = max(times, key=times.__getitem__)
    return [
        Figure(
            "read_100k_s", times[slowest], f"the slowest form's preview of {len(rows):,} rows: {slowest}", at_most=5
        ),
        *(Figure(f"read_{form}_s", seconds, "") for form, seconds in times.items()),
    ]


PARTS = {"accuracy": _accuracy, "speed": _speed, "large": _large, "reading": _reading}
