"""What counts as text, and where its sentences and paragraphs end."""

import re

from treadle.errors import Refused

MAX_TEXT = 200_000
BROKEN = "\ufffd"

_UNSTORABLE = re.compile("[\x00\ud800-\udfff]")
_SENTENCE_END = re.compile(r"[.!?…。！？][\"'”’»)\]*_]*\s*\Z")
_FALSE_END = re.compile(r"(?:\b(?:Mr|Mrs|Ms|Dr|St|Prof|Jr|Sr|vs|e|e\.g|i|i\.e|[A-HJ-Z])|(?<!\d)\d{1,3})\.\Z")
_PARAGRAPH_END = re.compile(r"\S[^\S\n]*\n\s*\Z")
# Little words that almost never begin a longer one. Ledgers depend on this list, so it must not change.
_WHOLE_WORDS = """a about after an and at because been before but by could from had has have her him his i into is it
its me my of our said she than that the their them then there these they this those through to until very was we were
what when where which while who with would you your"""
_WORD_END = re.compile(rf"(?:\s(?:{'|'.join(_WHOLE_WORDS.split())})|[,.;:!?…][\"'”’»)\]]*)\Z", re.IGNORECASE)
_TAIL = 64


def checked(text: str) -> str:
    """Return `text`, or refuse characters that no database or tokenizer takes."""
    if found := _UNSTORABLE.search(text):
        what = "a NUL character" if found.group() == "\x00" else "half of a character (a lone surrogate)"
        raise Refused(f"The text holds {what} at position {found.start() + 1}. Remove it and try again.")
    return text


def storable(text: str) -> str:
    """Replace the characters that `checked` refuses. Use it on a model's text, since vocabularies include NUL."""
    return _UNSTORABLE.sub(BROKEN, text)


def ends_sentence(text: str) -> bool:
    """Whether a sentence ends here, judged without what follows, so "Dr." and "3." do not count."""
    tail = text[-_TAIL:]
    return bool(_SENTENCE_END.search(tail)) and not _FALSE_END.search(tail.rstrip())


def ends_paragraph(text: str) -> bool:
    return bool(_PARAGRAPH_END.search(text[-_TAIL:]))


def ends_word(text: str) -> bool:
    """Whether a word surely ends here, judged without what follows: at punctuation, or after a word such as "the"."""
    return bool(_WORD_END.search(text[-_TAIL:]))
