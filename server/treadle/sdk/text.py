"""Checking text, finding its ends, and masking profanity in it."""

from treadle.profanity import mask_parts, mask_profanity
from treadle.spreadsheets import unescape_cell
from treadle.text import MAX_TEXT, checked, ends_paragraph, ends_sentence, ends_word, storable

__all__ = [
    "MAX_TEXT",
    "checked",
    "ends_paragraph",
    "ends_sentence",
    "ends_word",
    "mask_parts",
    "mask_profanity",
    "storable",
    "unescape_cell",
]
