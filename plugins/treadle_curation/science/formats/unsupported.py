"""Naming the formats that writers bring and Treadle does not read, so that a refusal can say what the file is."""

from pathlib import PurePath
from typing import Any

from treadle_curation.science.formats.records import items, members

BY_KEY = {
    "storyContainerVersion": "a NovelAI story",
    "scenarioVersion": "a NovelAI scenario",
    "gamestarted": "a KoboldAI story",
    "mapping": "a ChatGPT export",
    "chat_messages": "a Claude export",
    "chat_metadata": "a SillyTavern chat",
    "first_mes": "a character card",
    "spec_version": "a character card",
}
BY_SUFFIX = {
    ".tapestry": "a Tapestry Loom weave",
    ".jsonl": "JSON Lines, such as a SillyTavern chat",
    ".docx": "a Word document",
    ".doc": "a Word document",
    ".odt": "an OpenDocument text",
    ".rtf": "a rich text document",
    ".pdf": "a PDF",
    ".epub": "an EPUB book",
    ".png": "a PNG picture",
    ".zip": "a zip archive",
}


def name_by_suffix(file: str) -> str:
    return BY_SUFFIX.get(PurePath(file).suffix.lower(), "")


def name_by_content(data: Any) -> str:
    keys = members(next(iter(items(data)), data))
    return next((name for key, name in BY_KEY.items() if key in keys), "")
