"""The quote classifier: accuracy on four public sets with one set of defaults, and speed."""

import csv
import math
import os
import random
import statistics
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path

import numpy as np
import psutil

from benchmarks.figures import Figure
from treadle.sdk import compute
from treadle.sdk.compute import finish
from treadle.sdk.language import named
from treadle_quotes.science import tasks
from treadle_quotes.science.corpus import unit
from treadle_quotes.science.figures import calibration_error
from treadle_quotes.science.model import Model
from treadle_quotes.science.records import Guess, Method

BASELINES = {"othello_speakers": 48.1, "shakespeare_plays": 65.4, "banking77": 94.2, "clinc150": 96.1}
"""The best test accuracy among KNN, logistic regression and SVMs on MiniLM, n-grams or both."""
ENCODER = named("all-MiniLM-L6-v2")
METHOD = Method("auto", ENCODER.source, ENCODER.revision)
WORK = "treadle_quotes.science.tasks"


def add_options(parser: ArgumentParser) -> None:
    data = os.environ.get("TREADLE_BENCH_DATA") or Path(__file__).parents[2] / "shared" / "data"
    parser.add_argument("--data", type=Path, default=data, help="the folder that holds quotes/")
    parser.add_argument("--only", choices=list(PARTS), action="append", help="one part; may be repeated")
    parser.add_argument("--rows", type=int, default=100_000, help="the size for predict_ms")


def measure(options: Namespace) -> list[Figure]:
    return [figure for part in options.only or PARTS for figure in PARTS[part](options)]


def _read(options: Namespace, name: str, part: str) -> tuple[list[str], list[str]]:
    with (options.data / "quotes" / name / f"{part}.csv").open(encoding="utf-8", newline="") as file:
        rows = list(csv.DictReader(file))
    return [row["text"] for row in rows], [row.get("label", "") for row in rows]


def _guesses(model: Model, texts: list[str]) -> list[Guess]:
    return [each for some in tasks.guesses_of(model, texts) for each in some]


def _accuracy(options: Namespace) -> list[Figure]:
    figures, accuracies, errors = [], [], []
    for name, baseline in BASELINES.items():
        model = tasks.model_of(METHOD, *_read(options, name, "train"))
        texts, labels = _read(options, name, "test")
        guesses = _guesses(model, texts)
        right = np.array([each.label == label for each, label in zip(guesses, labels, strict=True)])
        accuracies.append(100 * float(right.mean()))
        floor = baseline - max(1, math.sqrt(baseline * (100 - baseline) / len(right)))
        figures.append(Figure(name, accuracies[-1], f"% right; the best baseline has {baseline}", round(floor, 1)))
        if name in ("banking77", "clinc150"):
            errors.append(calibration_error(np.array([each.confidence for each in guesses]), right))
        if name == "clinc150":
            figures += _scope(model, texts, _read(options, name, "out_of_scope")[0])
    return [
        Figure("mean_accuracy", statistics.fmean(accuracies), "% right, over the four sets", at_least=77),
        Figure("calibration_error", max(errors), "the worse of the two large sets, 15 bins", at_most=0.05),
        *figures,
    ]


def _scope(model: Model, inside: list[str], outside: list[str]) -> list[Figure]:
    within, beyond = (
        model.members.score_texts(texts, tasks.vectors_of(METHOD, texts))["familiarity"] for texts in (inside, outside)
    )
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
    trained = compute.run(f"{WORK}:train", METHOD, quotes, vectors.astype("<f2").tobytes(), None)
    fitting = time.perf_counter() - start
    compute.ask(f"{WORK}:consult", "large", trained.file, "answer", "Ready?")
    times = []
    for text in _read(options, "clinc150", "test")[0][::45]:
        start = time.perf_counter()
        compute.ask(f"{WORK}:consult", "large", None, "answer", text)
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


PARTS = {"accuracy": _accuracy, "speed": _speed, "large": _large}
