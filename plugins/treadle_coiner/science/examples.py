"""A sentence that shows a word in use, written by a language model."""

import re

from treadle.sdk.language import Draw, LanguageModel, Sampler, Stop
from treadle_coiner.science.decency import offends

FREE_DRAFTS = 2
PROMPT = """A dictionary of new words, each with an example.

drizzolent (adjective): damp and sleepy from days of light rain
Example: By Thursday the whole drizzolent town had stopped answering the door.

queuvy (noun): envy of a line that is moving faster
Example: A pang of queuvy struck him as the other till opened.

fumblate (verb): to search every pocket twice
Example: I always fumblate at the gate, though the ticket is in my hand.

{word} ({part}): {definition}
Example:"""
OPENINGS = {
    "noun": "There was a certain {} in",
    "verb": "She began to {} as",
    "adjective": "It was a {} sort of",
    "title": "They called it {} because",
}


def uses(sentence: str, word: str) -> bool:
    """Whether the sentence holds the word, perhaps inflected."""
    return bool(re.search(rf"\b{re.escape(word)}|\b{re.escape(word[:-1])}(?:ing|ie[sd])\b", sentence, re.IGNORECASE))


def write_usage(model: LanguageModel, word: str, part: str, definition: str, seed: int) -> str:
    """A small model often forgets the word, so the last draft starts with an opening that has it."""
    opening = OPENINGS[part].format(word)
    if word[0] in "aeiou":
        opening = opening.replace(f" a {word}", f" an {word}")
    begun = model.ids(f" {opening}")
    request = Draw(
        model.ids(PROMPT.format(word=word, part=part, definition=definition), opening=True),
        seeds=[f"{word}:{seed}:{draft}".encode() for draft in range(FREE_DRAFTS + 1)],
        stop=Stop(len(begun) + 24, ("\n",), "sentence"),
        sampler=Sampler(temperature=0.7, top_p=0.9, mask_end=True),
        begun=[*([] for _ in range(FREE_DRAFTS)), begun],
    )
    *free, led = ("".join(token.text for token in draft).strip().partition("\n")[0] for draft in model.draw(request))
    for sentence in free:
        whole = sentence[-1:] in ".!?" and len(sentence.split()) >= 6 and sentence.isprintable()
        if whole and re.search(rf"\b{word}\b", sentence) and not offends(sentence):
            return sentence
    if offends(led) or not led.isprintable():
        led = opening
    return led if led[-1] in ".!?" else f"{led.rstrip(',;:')}…"
