"""A tournament's trials as files."""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import groupby
from operator import itemgetter
from typing import Any, Literal

from django.http import HttpResponse

from treadle.sdk.downloads import csv_download, download
from treadle_arena.models import Pair, Tournament, Trial, Version
from treadle_arena.science.seats import conversation
from treadle_arena.tournaments.scoreboard import Scoreboard, read_scoreboard

Format = Literal["jsonl", "csv", "pairs"]
FORMAT_VERSION = 1
COLUMNS = "version imitator target judge judging prompts trial arm guess correct failure tokens cost transcript"


def export(tournament: Tournament, form: Format) -> HttpResponse:
    board = read_scoreboard(tournament)
    if form == "csv":
        return csv_download(tournament.title, COLUMNS.split(), _rows(board))
    records, title = (
        (_records(board), tournament.title) if form == "jsonl" else (_pairs(board), f"{tournament.title} pairs")
    )
    lines = (json.dumps({"version": FORMAT_VERSION, **record}) + "\n" for record in records)
    return download("".join(lines), title, "jsonl", "application/jsonl")


def _ended(pairs: list[Pair], **having: str) -> Iterator[tuple[Pair, Trial]]:
    by_id = {pair.pk: pair for pair in pairs}
    trials = Trial.objects.filter(pair__in=pairs, **having).exclude(guess="", failure="")
    return ((by_id[trial.pair_id], trial) for trial in trials.order_by("pair__number", "number").iterator())


def _correct(trial: Trial) -> bool | None:
    return trial.guess == trial.arm if trial.guess else None


def _records(board: Scoreboard) -> Iterator[dict[str, Any]]:
    """One record for the tournament, then one for each trial."""
    tournament = board.tournament
    everyone: list[Version] = [*board.versions, *filter(None, [tournament.judge])]
    yield {
        "record": "tournament",
        "title": tournament.title,
        "protocol": tournament.protocol,
        "plan": tournament.settings,
        "alpha": tournament.alpha,
        "prompts": {"number": tournament.prompts.number, **tournament.prompts.fields},
        "agents": {version.pk: {"number": version.number, **version.fields} for version in everyone},
    }
    for pair, trial in _ended(board.pairs):
        yield {
            "record": "trial",
            "imitator": pair.imitator_id,
            "target": pair.target_id,
            "judge": tournament.judge_id or pair.target_id,
            "trial": trial.number,
            "arm": trial.arm,
            "guess": trial.guess or None,
            "correct": _correct(trial),
            "failure": trial.failure or None,
            "lines": trial.said,
        }


def _rows(board: Scoreboard) -> Iterator[list[object]]:
    tournament = board.tournament
    for pair, trial in _ended(board.pairs):
        judge, lines = tournament.judge or pair.target, trial.lines
        who = [str(pair.imitator), str(pair.target), str(judge), judge.spec.judging, tournament.prompts.number]
        outcome = [trial.number, trial.arm, trial.guess, _correct(trial), trial.failure]
        spent = [sum(line.tokens for line in lines), sum(line.cost for line in lines)]
        text = "\n".join(f"{line.kind}: {json.dumps(line.text, ensure_ascii=False)}" for line in lines)
        yield [FORMAT_VERSION, *who, *outcome, *spent, text]


def _pairs(board: Scoreboard) -> Iterator[dict[str, Any]]:
    """An imitation that fooled the judge beside one that was caught, after the same opening if possible."""
    for pair, judged in groupby(_ended(board.rounds, arm="imitator", failure=""), itemgetter(0)):
        openings: dict[str, dict[str, list[Any]]] = defaultdict(lambda: defaultdict(list))
        for _, trial in judged:
            first, *rest = [{"role": each.role, "content": each.text} for each in conversation(trial.lines)]
            openings[first["content"]][trial.guess].append(rest[:-1] if rest[-1]["role"] == "user" else rest)
        who = {"imitator": str(pair.imitator), "target": str(pair.target)}
        unmatched: dict[str, list[Any]] = defaultdict(list)
        for opening, by_guess in openings.items():
            prompt = [{"role": "user", "content": opening}]
            while by_guess["self"] and by_guess["imitator"]:
                yield {
                    **who,
                    "prompt": prompt,
                    "chosen": by_guess["self"].pop(),
                    "rejected": by_guess["imitator"].pop(),
                }
            for guess, rest in by_guess.items():
                unmatched[guess] += [[*prompt, *each] for each in rest]
        # A judge that writes its own questions seldom repeats one, so what is left is paired whole.
        for fooled, caught in zip(unmatched["self"], unmatched["imitator"], strict=False):
            yield {**who, "prompt": [], "chosen": fooled, "rejected": caught}
