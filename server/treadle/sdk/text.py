"""Checking text, finding its ends, and masking profanity in it."""

from treadle.profanity import mask_parts, mask_profanity
from treadle.text import MAX_TEXT, checked, ends_paragraph, ends_sentence, storable

__all__ = ["MAX_TEXT", "checked", "ends_paragraph", "ends_sentence", "mask_parts", "mask_profanity", "storable"]
