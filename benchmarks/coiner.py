"""Blends against real ones; coined words under a judge; times; pronunciation; gaps; and the naming game."""

import csv
import random
import re
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from dataclasses import replace
from importlib.resources import files
from pathlib import Path
from statistics import mean, median
from typing import get_args

import numpy as np

from benchmarks.figures import Figure
from benchmarks.support.word_judge import Judge
from treadle.sdk.compute import finish
from treadle.sdk.language import named
from treadle_coiner.science.coinage import coin
from treadle_coiner.science.english import shipped
from treadle_coiner.science.gaps import find_gaps
from treadle_coiner.science.meanings import Meaning, read_meaning
from treadle_coiner.science.naming_game import Game, play
from treadle_coiner.science.pairs import blend_cards
from treadle_coiner.science.pictures import reduced
from treadle_coiner.science.pronunciation import Pronouncer
from treadle_coiner.science.requests import CRITIC, ENCODER, PICTURE_MODEL, Controls, Method, Models

HELD_OUT = 1000
PARTS = ("blends", "words", "times", "gumbel", "sounds", "gaps", "naming")
TIMED_MEANINGS = 10


def add_options(parser: ArgumentParser) -> None:
    meanings = Path(__file__).parent / "support" / "meanings.txt"
    parser.add_argument("--data", type=Path, help="a folder that holds blends/test.csv")
    parser.add_argument("--meanings", type=Path, default=meanings, help="a file with one meaning a line")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="as Debian's wordnet-base")
    parser.add_argument("--critic", default=CRITIC, help='the encoder that gives a second opinion; "" for none')
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)


def measure(options: Namespace) -> list[Figure]:
    meanings = options.meanings.read_text().splitlines()
    with tempfile.TemporaryDirectory() as folder:
        models = Models(named(ENCODER), Path(folder), named(options.critic) if options.critic else None)
        parts: dict[str, Callable[[], list[Figure]]] = {
            "blends": lambda: blends(options.data),
            "words": lambda: words(models, meanings, options.wordnet),
            "times": lambda: times(models, meanings),
            "gumbel": lambda: gumbel(models, meanings[0]),
            "sounds": sounds,
            "gaps": lambda: gaps(models),
            "naming": naming,
        }
        return [figure for name in PARTS if name in options.only for figure in parts[name]()]


def timed_coin(models: Models, meaning: Meaning, controls: Controls) -> tuple[str, float]:
    start = time.perf_counter()
    cards = finish(coin(models, meaning, controls)).cards
    seconds = time.perf_counter() - start
    print(f"{str(meaning) or 'a picture'}: {', '.join(card.word for card in cards)}", file=sys.stderr)
    return cards[0].word, seconds


def blends(data: Path | None) -> list[Figure]:
    if not data:
        print("blend_match needs --data.", file=sys.stderr)
        return []
    rows = list(csv.DictReader((data / "blends" / "test.csv").read_text().splitlines()))
    match = mean(blend_cards(row["first"], row["second"], 1)[0].word == row["blend"] for row in rows)
    return [Figure("blend_match", match, f"exact first guesses at {len(rows)} real blends", at_least=0.42)]


def words(models: Models, meanings: list[str], wordnet: Path) -> list[Figure]:
    if not (wordnet / "data.noun").exists():
        sys.exit(f"The judge needs WordNet in {wordnet}. Install wordnet-base, or give --wordnet.")
    judged = Judge(wordnet).shares({text: timed_coin(models, read_meaning(text), Controls())[0] for text in meanings})
    return [
        Figure(
            "usable", judged["usable"], f"best words for {len(meanings)} meanings that pass all three", at_least=0.65
        ),
        Figure("new", judged["new"], "not in WordNet, and without the meaning's own words"),
        Figure("sayable", judged["sayable"], "at most 42 bits under a letter model"),
        Figure("guessable", judged["guessable"], "closer to the meaning than to 300 glosses, by another encoder"),
        Figure("glued", judged["glued"], "just two dictionary words end to end", at_most=0.25),
    ]


def times(models: Models, meanings: list[str]) -> list[Figure]:
    """The first search of each kind loads its models, and is not counted. No meaning is one that was coined before."""
    texts = [f"{text}, again" for text in meanings[: 1 + TIMED_MEANINGS]]
    _, *coining = (timed_coin(models, read_meaning(text), Controls())[1] for text in texts)
    seeing = replace(models, critic=None, picture=named(PICTURE_MODEL))
    photographs = [(files("sklearn.datasets.images") / f"{name}.jpg").read_bytes() for name in ("china", "flower")]
    pictures = [Meaning(image=reduced(each)) for each in (photographs[0], *photographs)]
    _, *titling = (timed_coin(seeing, picture, Controls(title_words=2))[1] for picture in pictures)
    return [
        Figure("coin_s", median(coining), "six words for a meaning, with no language model", at_most=2),
        Figure("picture_s", max(titling), "six titles for a photograph, once SigLIP is loaded", at_most=10),
    ]


def gumbel(models: Models, meaning: str) -> list[Figure]:
    timed_coin(models, read_meaning("warming up"), Controls())
    ours, peer = (timed_coin(models, read_meaning(meaning), Controls(method))[1] for method in get_args(Method))
    return [Figure("vs_gumbel", peer / ours, "times faster than 300 steps of 8 starts and 3 tokens", at_least=5)]


def sounds() -> list[Figure]:
    entries = shipped("sounds.xz")
    random.Random(0).shuffle(entries)
    voice, errors, length = Pronouncer(entries[HELD_OUT:]), 0, 0
    for word, spoken in (entry.split(" ", 1) for entry in entries[:HELD_OUT]):
        truth = re.findall("[A-Z]+", spoken)
        errors += edits([sound.rstrip("012") for sound in voice.phonemes(word)], truth)
        length += len(truth)
    return [Figure("phoneme_accuracy", 1 - errors / length, f"on {HELD_OUT} held-out CMUdict words", at_least=0.85)]


def edits(first: list[str], second: list[str]) -> int:
    row = list(range(len(second) + 1))
    for ours in first:
        above, row = row, [row[0] + 1]
        for at, theirs in enumerate(second):
            row.append(min(row[at] + 1, above[at + 1] + 1, above[at] + (ours != theirs)))
    return row[-1]


def gaps(models: Models) -> list[Figure]:
    finish(find_gaps(models.space, models.cache, 10, 0))
    start = time.perf_counter()
    survey = finish(find_gaps(models.space, models.cache, 1000, 1))
    seconds = time.perf_counter() - start
    print(*(", ".join(gap.words) for gap in survey.gaps[:8]), sep="\n", file=sys.stderr)
    return [Figure("gaps_s", seconds, "1,000 probes over the embedded dictionary", at_most=15)]


def naming() -> list[Figure]:
    sizes, peaks, lengths = [100, 200, 400, 800], [], []
    for size in sizes:
        runs = [list(play(Game(size, 1000, seed=seed))) for seed in range(20)]
        peaks.append(mean(max(each.vocabulary for each in run) for run in runs))
        lengths.append(mean(run[-1].number * size for run in runs))

    def flipped(committed: float) -> float:
        games = (Game(500, 200, "complete", (1, 1), committed, 1, 0, seed) for seed in range(10))
        return mean(list(play(game))[-1].agreed == 1 for game in games)

    return [
        Figure("peak_slope", np.polyfit(np.log(sizes), np.log(peaks), 1)[0], "peak vocabulary against agents, log-log"),
        Figure("time_slope", np.polyfit(np.log(sizes), np.log(lengths), 1)[0], "conversations to agreement, likewise"),
        Figure("invented", mean(run[-1].invented for run in runs) / sizes[-1], "words invented per agent"),
        Figure("flipped_5", flipped(0.05), "runs that a committed 5% tips"),
        Figure("flipped_15", flipped(0.15), "runs that a committed 15% tips"),
    ]
