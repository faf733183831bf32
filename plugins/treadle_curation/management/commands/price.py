import json
from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from treadle.sdk.errors import Refused
from treadle.sdk.text import MAX_TEXT, checked


class Command(BaseCommand):
    help = "Print the price in bits of typing some text. Needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("--model", default="SmolLM2-135M", help="a Hub name or a folder; default SmolLM2-135M")
        parser.add_argument("--before", default="", help="the text before the edit")
        parser.add_argument("--typed", default="", help="what was typed")
        parser.add_argument("--replacing", default="", help="sampled text that the typed text replaces")
        parser.add_argument("--kept", default="", help="sampled text that stays after the edit")
        parser.add_argument("--json", action="store_true", help='print {"bits": ...}')

    def handle(self, *args: Any, **options: Any) -> None:
        from treadle.sdk.language import LanguageModel, named
        from treadle_curation.science.command_price import price_edit

        texts = [checked(options[name]) for name in ("before", "typed", "replacing", "kept")]
        if not options["typed"] and not options["replacing"]:
            raise Refused("There is nothing to price: --typed and --replacing are both empty.")
        if sum(map(len, texts)) > MAX_TEXT:
            raise Refused(f"The texts are over the limit of {MAX_TEXT:,} characters.")
        bits = price_edit(LanguageModel(named(options["model"])), *texts)
        self.stdout.write(json.dumps({"bits": bits}) if options["json"] else f"{bits:.2f} bits")
