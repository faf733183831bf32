import json
import sys
from argparse import ArgumentParser
from dataclasses import asdict, fields
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import BaseCommand

from treadle.sdk.compute import finish
from treadle.sdk.errors import Refused
from treadle_coiner.science.meanings import Meaning, parse
from treadle_coiner.science.requests import CRITIC, Controls, Method, Part, Progress


class Command(BaseCommand):
    help = "Coin new words for some meanings. Needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("meanings", nargs="*", metavar="MEANING", help='a phrase, or a sum such as "humans - beasts"')
        add("--picture", type=Path, action="append", default=[], help="also coin for this file; needs a CLIP --model")
        add("--model", default="all-MiniLM-L6-v2", help="a sentence encoder or CLIP model: a Hub name or a folder")
        add("--critic", default=CRITIC, help='another encoder, for a second opinion; "" for none')
        add("--method", choices=get_args(Method), default=Controls.method)
        add("--count", type=int, default=Controls.count, help="how many words for each meaning")
        add("--shortest", type=int, default=Controls.shortest, help="in letters")
        add("--longest", type=int, default=Controls.longest, help="in letters")
        add("--part", choices=get_args(Part), default=Controls.part, help="the part of speech")
        add("--strangeness", type=float, default=Controls.strangeness, help="from 0 to 1")
        add("--ban", dest="banned", action="append", default=[], metavar="PIECE", help="letters that no word may hold")
        add("--like", default="", metavar="WORD", help="stay close to this word")
        add("--rounds", type=int, default=Controls.rounds, help="2 to 6 for forced novelty")
        add("--title-words", type=int, default=Controls.title_words, help="2 or 3 for a title")
        add("--seed", type=int, default=Controls.seed)
        add("--json", action="store_true", help='print [{"meaning": ..., "words": [{"word": ..., "ipa": ...}]}]')

    def handle(self, *args: Any, **options: Any) -> None:
        controls = Controls(**{field.name: options[field.name] for field in fields(Controls)})
        meanings = [(text, Meaning(parse(text))) for text in options["meanings"]]
        meanings += [(str(path), _picture(path)) for path in options["picture"]]
        if not meanings:
            raise Refused("Give at least one meaning, or a --picture.")

        from treadle.sdk.language import named
        from treadle_coiner.science.coinage import coin, locate
        from treadle_coiner.science.spaces import open_space
        from treadle_coiner.searches.encoders import place_of

        place = place_of(named(options["model"]), named(options["critic"]) if options["critic"] else None)
        for label, meaning in meanings:  # So that a bad one is refused before any time is spent on the others.
            try:
                locate(open_space(place.weights), meaning)
            except Refused as refusal:
                raise Refused(f"“{label}”: {refusal}") from refusal
        answers = []
        for label, meaning in meanings:
            found = finish(coin(place, meaning, controls), _show)
            answers.append({"meaning": label, "words": list(map(asdict, found.cards)), "nearest": found.nearest})
            if not options["json"]:
                self.stdout.write(f"{label}\n  nearest: {', '.join(found.nearest)}")
                for card in found.cards:
                    origin = " + ".join(piece.source or piece.text for piece in card.pieces)
                    self.stdout.write(f"  {card.word}  /{card.ipa}/  {card.part}  ({origin})")
        if options["json"]:
            self.stdout.write(json.dumps(answers))


def _picture(path: Path) -> Meaning:
    from treadle_coiner.science.pictures import MOST_BYTES, reduced

    try:
        with path.open("rb") as file:
            return Meaning(image=reduced(file.read(MOST_BYTES + 1)))
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from error


def _show(step: Progress) -> None:
    if sys.stderr.isatty():
        print(f"{step.message}\033[K", end="\r" if step.done < 1 else "\r\033[K", file=sys.stderr)
