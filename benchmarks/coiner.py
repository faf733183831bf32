"""Coined words under an independent judge, beside Gumbel-softmax; pronunciation; gaps; and the naming game."""

import random
import re
import sys
import tempfile
import time
from argparse import ArgumentParser, Namespace
from collections.abc import Callable
from pathlib import Path
from statistics import mean, median

import numpy as np

from benchmarks.figures import Figure
from benchmarks.support.word_judge import Judge
from treadle.sdk.compute import finish
from treadle.sdk.language import named
from treadle_coiner.science.coinage import coin, find_gaps
from treadle_coiner.science.english import shipped
from treadle_coiner.science.meanings import Meaning, parse
from treadle_coiner.science.naming_game import Game, play
from treadle_coiner.science.pronunciation import Pronouncer
from treadle_coiner.science.requests import CRITIC, Controls, Place

HELD_OUT = 1000
PARTS = ("words", "sounds", "gaps", "naming")


def add_options(parser: ArgumentParser) -> None:
    meanings = Path(__file__).parent / "support" / "meanings.txt"
    parser.add_argument("--meanings", type=Path, default=meanings, help="a file with one meaning a line")
    parser.add_argument("--wordnet", type=Path, default=Path("/usr/share/wordnet"), help="as Debian's wordnet-base")
    parser.add_argument("--gumbel", type=int, default=2, help="how many of the meanings Gumbel-softmax also gets")
    parser.add_argument("--cache", type=Path, help="a folder that keeps the embedded dictionary between runs")
    parser.add_argument("--critic", default=CRITIC, help='the encoder that gives a second opinion; "" for none')
    parser.add_argument("--only", nargs="+", choices=PARTS, default=PARTS)


def measure(options: Namespace) -> list[Figure]:
    with tempfile.TemporaryDirectory() as folder:
        place = Place(
            named("all-MiniLM-L6-v2"), options.cache or Path(folder), named(options.critic) if options.critic else None
        )
        parts: dict[str, Callable[[], list[Figure]]] = {
            "words": lambda: words(place, options),
            "sounds": sounds,
            "gaps": lambda: gaps(place),
            "naming": naming,
        }
        return [figure for name in options.only for figure in parts[name]()]


def timed_coin(place: Place, meaning: str, controls: Controls) -> tuple[str, float]:
    start = time.perf_counter()
    cards = finish(coin(place, Meaning(parse(meaning)), controls)).cards
    seconds = time.perf_counter() - start
    print(f"{meaning}: {', '.join(card.word for card in cards)}", file=sys.stderr)
    return cards[0].word, seconds


def words(place: Place, options: Namespace) -> list[Figure]:
    if not (options.wordnet / "data.noun").exists():
        sys.exit(f"The judge needs WordNet in {options.wordnet}. Install wordnet-base, or give --wordnet.")
    meanings = options.meanings.read_text().splitlines()
    _, first = timed_coin(place, "warming up", Controls())
    ours = {meaning: timed_coin(place, meaning, Controls()) for meaning in meanings}
    peer = {meaning: timed_coin(place, meaning, Controls(method="gumbel")) for meaning in meanings[: options.gumbel]}
    judged = Judge(options.wordnet).shares({meaning: word for meaning, (word, _) in ours.items()})
    figures = [
        Figure("usable", judged["usable"], f"best words for {len(ours)} meanings that pass all three", at_least=0.85),
        Figure("new", judged["new"], "not in WordNet, and without the meaning's own words"),
        Figure("sayable", judged["sayable"], "at most 42 bits under a letter model"),
        Figure("guessable", judged["guessable"], "closer to the meaning than to 300 glosses, by another encoder"),
        Figure("glued", judged["glued"], "just two dictionary words end to end", at_most=0.35),
        Figure("coin_s", median(seconds for _, seconds in ours.values()), "six words for a meaning"),
        Figure("first_coin_s", first, "the first, which loads the model and embeds whatever --cache lacks"),
    ]
    if peer:
        ratio = median(seconds / ours[meaning][1] for meaning, (_, seconds) in peer.items())
        figures.append(Figure("vs_gumbel", ratio, "times faster than 300 steps of 8 starts and 3 tokens", at_least=5))
    return figures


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


def gaps(place: Place) -> list[Figure]:
    finish(find_gaps(place, 10, 0))
    start = time.perf_counter()
    survey = finish(find_gaps(place, 1000, 1))
    seconds = time.perf_counter() - start
    print(*(", ".join(gap.words) for gap in survey.gaps[:8]), sep="\n", file=sys.stderr)
    return [Figure("gaps_s", seconds, "1,000 probes over the embedded dictionary", at_most=15)]


def naming() -> list[Figure]:
    sizes, peaks, times = [100, 200, 400, 800], [], []
    for size in sizes:
        runs = [list(play(Game(size, 1000, seed=seed))) for seed in range(20)]
        peaks.append(mean(max(each.vocabulary for each in run) for run in runs))
        times.append(mean(run[-1].number * size for run in runs))

    def flipped(committed: float) -> float:
        games = (Game(500, 200, "complete", (1, 1), committed, 1, 0, seed) for seed in range(10))
        return mean(list(play(game))[-1].agreed == 1 for game in games)

    return [
        Figure("peak_slope", np.polyfit(np.log(sizes), np.log(peaks), 1)[0], "peak vocabulary against agents, log-log"),
        Figure("time_slope", np.polyfit(np.log(sizes), np.log(times), 1)[0], "conversations to agreement, likewise"),
        Figure("invented", mean(run[-1].invented for run in runs) / sizes[-1], "words invented per agent"),
        Figure("flipped_5", flipped(0.05), "runs that a committed 5% tips"),
        Figure("flipped_15", flipped(0.15), "runs that a committed 15% tips"),
    ]
