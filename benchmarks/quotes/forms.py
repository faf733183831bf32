"""Writing quotes in each form that the classifier reads, for the quotes benchmark."""

import gzip
import io
import json
from collections.abc import Callable

import pyarrow.parquet

from treadle.spreadsheets import csv_file, xlsx_file

Rows = list[tuple[str, str]]
Writer = Callable[[Rows], bytes]

SPEAKERS = ["MARTA", "OSK", "PELL"]
ASS = "[Script Info]\nScriptType: v4.00+\n\n[V4+ Styles]\n\n[Events]\n"


def _lines(pattern: str, top: str = "") -> Writer:
    return lambda rows: (top + "".join(pattern.format(text=text, who=who) for text, who in rows)).encode()


def _json(record: Callable[[str, str], object], key: str = "") -> Writer:
    def write(rows: Rows) -> bytes:
        records = [record(*row) for row in rows]
        return json.dumps({key: records} if key else records).encode()

    return write


def _table(rows: Rows) -> list[tuple[object, ...]]:
    return [("id", "episode", "speaker", "text"), *((at, at // 99, who, text) for at, (text, who) in enumerate(rows))]


def _parquet(rows: Rows) -> bytes:
    table = pyarrow.table({"text": [text for text, _ in rows], "label": [who for _, who in rows]})
    pyarrow.parquet.write_table(table, file := io.BytesIO())
    return file.getvalue()


def _task(text: str, who: str) -> object:
    result = {"from_name": "who", "to_name": "text", "type": "choices", "value": {"choices": [who]}}
    return {"id": 1, "data": {"text": text}, "annotations": [{"id": 1, "result": [result]}], "predictions": []}


FORMS: dict[str, Writer] = {
    "csv": lambda rows: csv_file(_table(rows)),
    "gzip": lambda rows: gzip.compress(csv_file(_table(rows)), 1),
    "xlsx": lambda rows: xlsx_file({"Quotes": _table(rows)}),
    "parquet": _parquet,
    "json": _json(lambda text, who: [{"quote": text, "character": who}], "scenes"),
    "label_studio": _json(_task),
    "telegram": _json(lambda text, who: {"type": "message", "from": who, "text": text}, "messages"),
    "discord": _json(lambda text, who: {"timestamp": "", "author": {"name": who}, "content": text}, "messages"),
    "slack": _json(lambda text, who: {"type": "message", "ts": "1.0", "user": who, "text": text}),
    "whatsapp": _lines("03/04/2025, 09:10 - {who}: {text}\n"),
    "transcript": _lines("{who}: {text}\n"),
    "screenplay": _lines("{who}\n{text}\n\n", "INT. QUAY - DAY\n\n"),
    "signed": _lines("{text} — {who}\n"),
    "fasttext": _lines("__label__{who} {text}\n"),
    "srt": _lines("1\n00:00:01,000 --> 00:00:02,000\n{who}: {text}\n\n"),
    "vtt": _lines("00:01.000 --> 00:02.000\n<v {who}>{text}\n\n", "WEBVTT\n\n"),
    "ass": _lines("Dialogue: 0,0:00:01.00,0:00:02.00,Default,{who},0,0,0,,{text}\n", ASS),
}
