from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from treadle.sdk.errors import Refused
from treadle.sdk.language import named
from treadle_coiner.management.answers import JSON_HELP, print_answers
from treadle_coiner.science.meanings import read_meaning
from treadle_coiner.science.requests import ENCODER, Controls, Models
from treadle_coiner.searches.encoders import cache_folder


class Command(BaseCommand):
    help = "Blend pairs of words as people would, best first. Needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("pairs", nargs="+", metavar="FIRST+SECOND", help="such as skip+vacation")
        parser.add_argument("--count", type=int, default=Controls.count, help="how many blends of each pair")
        parser.add_argument("--json", action="store_true", help=JSON_HELP)

    def handle(self, *args: Any, **options: Any) -> None:
        models, meanings = Models(named(ENCODER), cache_folder()), []
        for pair in options["pairs"]:
            try:
                meanings.append((pair, read_meaning(pair, "words"), models))
            except Refused as refusal:
                raise Refused(f"“{pair}”: {refusal}") from refusal
        print_answers(self.stdout, meanings, Controls(count=options["count"]), options["json"])
