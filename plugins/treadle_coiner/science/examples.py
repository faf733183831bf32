"""A sentence that shows a word in use, written by a language model. A word gets none rather than a poor one."""

import re
from collections.abc import Iterable, Sequence

from treadle.sdk.language import Draw, LanguageModel, Message, Sampler, Stop
from treadle_coiner.science.decency import offends
from treadle_coiner.science.rules import likeness

DRAFTS = 4
FEWEST_WORDS, MOST_WORDS = 7, 35
PROMPT = """A dictionary of new words, each with an example.

drizzolent (adjective): damp and sleepy from days of light rain
Example: By Thursday the whole drizzolent town had stopped answering the door.

queuvy (noun): envy of a line that is moving faster
Example: A pang of queuvy struck him as the other till opened.

fumblate (verb): to search every pocket twice
Example: I always fumblate at the gate, though the ticket is in my hand.

{word} ({part}): {definition}
Example:"""
_SHOWN = re.findall("Example: (.+)", PROMPT)


def uses(sentence: str, word: str) -> bool:
    """Whether the sentence holds the word, perhaps inflected."""
    return bool(re.search(rf"\b{re.escape(word)}|\b{re.escape(word[:-1])}(?:ing|ie[sd])\b", sentence, re.IGNORECASE))


def best_example(sentences: Iterable[str], word: str, definition: str) -> str:
    """The first whole sentence that uses the word and does more than define it, or "" if there is none."""
    defines = re.compile(rf"^\W*(?:an? |the )?(?:word )?\W?{re.escape(word)}\W* (?:is|means|refers|\()", re.IGNORECASE)
    for sentence in map(str.strip, sentences):
        whole = sentence.rstrip("\"”'’").endswith((".", "!", "?")) and sentence.isprintable()
        fresh = not defines.search(sentence) and all(likeness(sentence, old) < 0.6 for old in (definition, *_SHOWN))
        fits = FEWEST_WORDS <= len(sentence.split()) <= MOST_WORDS
        if whole and fresh and fits and uses(sentence, word) and not offends(sentence):
            return sentence
    return ""


def write_example(model: LanguageModel, word: str, part: str, definition: str, seed: int) -> str:
    request = Draw(
        model.ids(PROMPT.format(word=word, part=part, definition=definition), opening=True),
        seeds=[f"{word}:{seed}:{draft}".encode() for draft in range(DRAFTS)],
        stop=Stop(32, ("\n",)),
        sampler=Sampler(temperature=0.7, top_p=0.9),
    )
    drafts = ("".join(token.text for token in draft).partition("\n")[0] for draft in model.draw(request))
    return best_example(drafts, word, definition)


def ask_for_examples(definition: str, words: Sequence[str]) -> list[Message]:
    task = (
        "These new words share one meaning. For each, write one vivid, everyday sentence that uses it without defining "
        "it. Answer with the sentences alone, one on each line."
    )
    return [Message("system", task), Message("user", f"Meaning: {definition}\nWords: {', '.join(words)}")]


def read_example(reply: str, word: str, definition: str) -> str:
    """A chat model may number its lines, label them with the word, or mark the word with stars."""
    label = re.compile(rf"^\s*(?:\d+[.)]|[-•])?\s*(?:{re.escape(word)}:)?", re.IGNORECASE)
    return best_example((label.sub("", line) for line in reply.replace("*", "").splitlines()), word, definition)
