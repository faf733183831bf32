"""How texts are cut short and compared."""

import unicodedata

READ = 2000
"""A classifier reads this many characters of a text."""


def folded(text: str) -> str:
    """The text without differences of case, spacing or Unicode form."""
    return " ".join(unicodedata.normalize("NFKC", text).casefold().split())
