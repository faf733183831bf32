from argparse import ArgumentParser
from dataclasses import fields
from pathlib import Path
from typing import Any, get_args

from django.core.management.base import BaseCommand

from treadle.sdk.errors import Refused
from treadle.sdk.language import Weights, named
from treadle_coiner.management.answers import JSON_HELP, print_answers, show_progress
from treadle_coiner.science.meanings import Meaning, read_meaning
from treadle_coiner.science.requests import CRITIC, ENCODER, PICTURE_MODEL, Controls, Method, Models, Part, Progress
from treadle_coiner.searches.encoders import cache_folder


class Command(BaseCommand):
    help = "Coin new words for some meanings or pictures. Needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        add = parser.add_argument
        add("meanings", nargs="*", metavar="MEANING", help='a phrase, or a sum such as "humans - beasts"')
        add("--image", "--picture", dest="pictures", type=Path, action="append", default=[], metavar="FILE")
        add("--model", default=ENCODER, help="a sentence encoder, or CLIP or SigLIP for images: a Hub name or a folder")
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
        add("--json", action="store_true", help=JSON_HELP)

    def handle(self, *args: Any, **options: Any) -> None:
        controls = Controls(**{field.name: options[field.name] for field in fields(Controls)})
        meanings = [(text, read_meaning(text)) for text in options["meanings"]]
        pictures = [(str(path), _picture(path)) for path in options["pictures"]]
        if not (meanings or pictures):
            raise Refused("Give at least one meaning, or an --image.")

        from treadle_coiner.science.coinage import meaning_vector
        from treadle_coiner.science.spaces import sees_pictures

        model = named(options["model"])
        for_text = Models(model, cache_folder(), named(options["critic"]) if options["critic"] else None)
        for label, meaning in meanings:  # So that a bad one is refused before any time is spent on the others.
            try:
                meaning_vector(model, meaning)
            except Refused as refusal:
                raise Refused(f"“{label}”: {refusal}") from refusal
        searches = [(label, meaning, for_text) for label, meaning in meanings]
        if pictures:
            space, viewer = (named(ENCODER), model) if sees_pictures(model) else (model, named(PICTURE_MODEL))
            viewer.fetch(lambda done, total: show_progress(_fetching(viewer, done, total)))
            searches += [(label, meaning, Models(space, cache_folder(), picture=viewer)) for label, meaning in pictures]
        print_answers(self.stdout, searches, controls, options["json"])


def _fetching(weights: Weights, done: int, total: int) -> Progress:
    return Progress(done / total, f"Fetching {weights}: {done >> 20:,} of {total >> 20:,} MB")


def _picture(path: Path) -> Meaning:
    from treadle_coiner.science.pictures import MOST_BYTES, reduced

    try:
        with path.open("rb") as file:
            return Meaning(image=reduced(file.read(MOST_BYTES + 1)))
    except OSError as error:
        raise Refused(f"Cannot read {path}: {error.strerror}.") from error
