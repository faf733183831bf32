"""The lexicon as files."""

import json

from django.http import HttpResponse

from treadle.sdk.downloads import TableFormat, download, table_download
from treadle.sdk.projects import Project
from treadle.sdk.provenance import treadle_version
from treadle_coiner.lexicon.words import lexicon_of

VERSION = 1
FIELDS: tuple[str, ...] = ("word", "part", "ipa", "definition", "usage", "pieces", "neighbours")
FIELDS += ("score", "guessability", "guesser", "guessed", "guessed_right")


def as_json(project: Project) -> HttpResponse:
    document: dict[str, object] = {
        "format": "treadle-lexicon",
        "version": VERSION,
        "treadle_version": treadle_version(),
    }
    document |= {"name": project.name, "words": list(lexicon_of(project).values(*FIELDS, "provenance"))}
    return download(json.dumps(document, ensure_ascii=False, indent=1), _title(project), "json", "application/json")


def as_table(project: Project, to: TableFormat) -> HttpResponse:
    rows = (
        word
        | {
            "pieces": " + ".join(piece["source"] or piece["text"] for piece in word["pieces"]),
            "neighbours": ", ".join(word["neighbours"]),
            "version": VERSION,
            "provenance": json.dumps(word["provenance"], ensure_ascii=False),
        }
        for word in lexicon_of(project).values(*FIELDS, "provenance")
    )
    header = [*FIELDS, "version", "provenance"]
    return table_download(_title(project), header, ([row[name] for name in header] for row in rows), to)


def _title(project: Project) -> str:
    return f"{project.name} lexicon"
