"""What `treadle coin` and `treadle blend` print."""

import json
import sys
from collections.abc import Sequence
from dataclasses import asdict

from django.core.management.base import OutputWrapper

from treadle.sdk.compute import finish
from treadle_coiner.science.meanings import Meaning
from treadle_coiner.science.requests import Controls, Models, Progress

JSON_HELP = 'print [{"meaning": ..., "words": [{"word": ..., "ipa": ...}], "nearest": [...]}]'


def print_answers(
    out: OutputWrapper, meanings: Sequence[tuple[str, Meaning, Models]], controls: Controls, as_json: bool
) -> None:
    """Each meaning comes with the label to print for it, and the models to search with."""
    from treadle_coiner.science.coinage import coin

    answers = []
    for label, meaning, models in meanings:
        found = finish(coin(models, meaning, controls), show_progress)
        words = [{name: value for name, value in asdict(card).items() if name != "decoys"} for card in found.cards]
        answers.append({"meaning": label, "words": words, "nearest": found.nearest})
        if not as_json:
            out.write(f"{label}\n  nearest: {', '.join(found.nearest)}")
            for card in found.cards:
                origin = " + ".join(piece.source or piece.text for piece in card.pieces)
                out.write(f"  {card.word}  /{card.ipa}/  {card.part}  ({origin}){'  already a word' * card.exists}")
    if as_json:
        out.write(json.dumps(answers))


def show_progress(step: Progress) -> None:
    if sys.stderr.isatty():
        print(f"{step.message}\033[K", end="\r" if step.done < 1 else "\r\033[K", file=sys.stderr)
