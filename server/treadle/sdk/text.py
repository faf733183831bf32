"""Checking text, and finding its ends."""

from treadle.text import MAX_TEXT, checked, ends_paragraph, ends_sentence, storable

__all__ = ["MAX_TEXT", "checked", "ends_paragraph", "ends_sentence", "storable"]
