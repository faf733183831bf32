"""The lexicon as files."""

import json

from django.http import HttpResponse

from treadle.sdk.downloads import csv_download, download
from treadle.sdk.projects import Project
from treadle_coiner.lexicon import lexicon_of

VERSION = 1
FIELDS: tuple[str, ...] = ("word", "part", "ipa", "definition", "usage", "pieces", "neighbours")
FIELDS += ("score", "guessability", "guesser", "guessed", "guessed_right")


def as_json(project: Project) -> HttpResponse:
    words = list(lexicon_of(project).values(*FIELDS))
    document = {"format": "treadle-lexicon", "version": VERSION, "name": project.name, "words": words}
    return download(json.dumps(document, ensure_ascii=False, indent=1), _title(project), "json", "application/json")


def as_csv(project: Project) -> HttpResponse:
    rows = (
        word
        | {
            "pieces": " + ".join(piece["source"] or piece["text"] for piece in word["pieces"]),
            "neighbours": ", ".join(word["neighbours"]),
            "version": VERSION,
        }
        for word in lexicon_of(project).values(*FIELDS)
    )
    header = [*FIELDS, "version"]
    return csv_download(_title(project), header, ([row[name] for name in header] for row in rows))


def _title(project: Project) -> str:
    return f"{project.name} lexicon"
