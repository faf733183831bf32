import json
from argparse import ArgumentParser
from dataclasses import asdict
from functools import cache
from pathlib import Path
from typing import Any

from django.core.management.base import BaseCommand

from treadle.sdk.errors import Refused


class Command(BaseCommand):
    help = "Print the label of a path in any file that the loom imports. Needs no server."
    requires_system_checks = []

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("files", nargs="+", type=Path, metavar="FILE", help="a tree, and any files of responses")
        parser.add_argument("--node", help="the id of the path's last node; default the one selected in the file")
        parser.add_argument("--model", default="SmolLM2-135M", help="the stand-in; default SmolLM2-135M")
        parser.add_argument("--json", action="store_true", help="print the label's fields, `text` and `nodes`")

    def handle(self, *args: Any, **options: Any) -> None:
        from treadle.sdk.language import LanguageModel, named
        from treadle_curation.science import label_text
        from treadle_curation.science.estimates import label_in
        from treadle_curation.science.formats.files import read_files
        from treadle_curation.science.reader import Reader

        try:
            documents = read_files([(file.name, file.read_bytes()) for file in options["files"]])
        except OSError as error:
            raise Refused(f"Cannot read {error.filename}: {error.strerror}.") from None
        if (node := options["node"]) is not None:
            documents = [document for document in documents if node in document.names]
            if not documents:
                raise Refused(f"No node has the id {node!r}.")
        if len(documents) > 1:
            raise Refused(f"There are {len(documents)} trees. Choose a path with --node.")
        [document] = documents
        index = document.current if node is None else document.names[node]
        reader = Reader(options["model"], cache(lambda name: LanguageModel(named(name))))
        label = asdict(label_in(document, index, reader))
        del label["steps"]
        if options["json"]:
            text = "".join(record.text for record in document.path_to(index))
            found = {"text": text, "nodes": len(document.records), "report": dict(document.report())}
            self.stdout.write(json.dumps(label | found))
        else:
            self.stdout.write(
                "\n".join([label_text.headline(label), *(f"{a:<16}{b}" for a, b in label_text.rows(label))])
            )
