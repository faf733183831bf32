import json
from argparse import ArgumentParser
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from treadle.sdk.errors import Refused


class Command(BaseCommand):
    help = "Learn from a table of labelled texts, and label the texts in another. Needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("train", type=Path, help="CSV, TSV, XLSX, JSON or JSON Lines")
        parser.add_argument("--predict", type=Path, required=True, metavar="FILE", help="its labels are ignored")
        parser.add_argument("--text-column", metavar="C", help="guessed if left out")
        parser.add_argument("--label-column", metavar="C", help="guessed if left out")
        parser.add_argument("--leave-out", action="append", default=[], metavar="LABEL", help="may be repeated")
        parser.add_argument("--method", choices=["auto", "essay"], default="auto")
        parser.add_argument("--model", help="a Hub name or a folder; default all-MiniLM-L6-v2, or gpt2 for the essay")
        parser.add_argument("--layer", type=int, default=-1, help="0 is the input embeddings; default the last")
        parser.add_argument("--pooling", choices=["mean", "first", "last"], help="default the model's own, or mean")
        parser.add_argument("--json", action="store_true", help="print a list of text, label, confidence, unfamiliar")

    def handle(self, *args: Any, **options: Any) -> None:
        from treadle.sdk.language import named
        from treadle_quotes.readers.intake import Choices, take_in, texts_in
        from treadle_quotes.science.learner import check_labels
        from treadle_quotes.science.records import Method

        if options["layer"] < -1:
            raise Refused("--layer counts from 0, and -1 is the last.")
        choices = Choices(options["text_column"], options["label_column"], leave_out=options["leave_out"])
        with _opened(options["train"]) as content:
            intake = take_in(content, choices)
            check_labels(set(intake.labels))
        with _opened(options["predict"]) as content:
            table, texts = texts_in(content, options["text_column"], intake.preview)
        self._tell(f"Text is in “{intake.preview.text_column}”, labels in “{intake.preview.label_column}”.")
        for path, notes in (options["train"], intake.preview.notes), (options["predict"], table.notes):
            for note in notes:
                self._tell(f"{path.name}: {note.count:,} {'row' if note.count == 1 else 'rows'} {note.message}.")

        from treadle_quotes.science.tasks import guesses_of, model_of

        weights = named(options["model"] or ("gpt2" if options["method"] == "essay" else "all-MiniLM-L6-v2"))
        method = Method(options["method"], weights.source, weights.revision, options["layer"], options["pooling"])
        guesses = [each for some in guesses_of(model_of(method, intake.texts, intake.labels), texts) for each in some]
        if options["json"]:
            self.stdout.write(json.dumps([vars(each) for each in guesses]))
            return
        for each in guesses:
            cells = _line(each.label), f"{each.confidence:.0%}{' unfamiliar' * each.unfamiliar}", _line(each.text)
            self.stdout.write("\t".join(cells))

    def _tell(self, message: str) -> None:
        self.stderr.write(_line(message), style_func=str)


def _line(text: str) -> str:
    """With nothing that a terminal would act on."""
    return "".join(character if character.isprintable() else " " for character in text)


@contextmanager
def _opened(path: Path) -> Iterator[bytes]:
    """A refusal names the file."""
    from treadle_quotes.readers.tables import MOST_BYTES

    try:
        with path.open("rb") as file:
            yield file.read(MOST_BYTES + 1)
    except OSError as error:
        raise Refused(f"{path}: {error.strerror}.") from error
    except Refused as refusal:
        raise Refused(f"{path}: {refusal}") from refusal
