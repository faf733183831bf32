"""A capable language model as proposer and judge: its prompts, and reading what it answers."""

import re
from collections.abc import Sequence

import numpy as np

from treadle.sdk.language import Draw, LanguageModel, Message, Sampler, Score, Stop
from treadle_coiner.science.decency import is_unpleasant
from treadle_coiner.science.pool import Pool, Proposal
from treadle_coiner.science.pronunciation import shared_opening
from treadle_coiner.science.requests import Piece, Suggestion

MOST = 40
Example = tuple[str, Suggestion]
"""A meaning, and a word for it."""
EXAMPLES: list[Example] = [
    ("bad-tempered for want of food", Suggestion("hangry", "hungry", "angry")),
    ("a holiday spent at home", Suggestion("staycation", "stay", "vacation")),
    ("worry that your phone is ringing when it is not", Suggestion("ringxiety", "ring", "anxiety")),
    ("a close friendship between men", Suggestion("bromance", "brother", "romance")),
    ("camping in luxury", Suggestion("glamping", "glamour", "camping")),
    ("a photograph of your own books", Suggestion("shelfie", "shelf", "selfie")),
    ("smaller packets at the same price", Suggestion("shrinkflation", "shrink", "inflation")),
]
_LINE = re.compile(r"\b([a-z]{2,20})\W*\+\W*([a-z]{2,20})\W*=\W*([a-z]{4,20})\b")


def _line(suggestion: Suggestion) -> str:
    return f"{suggestion.first} + {suggestion.second} = {suggestion.word}"


def _prompt(meaning: str, liked: Sequence[Example]) -> str:
    entries = "".join(f"Meaning: {text}\nNew word: {_line(each)}\n\n" for text, each in [*EXAMPLES, *liked])
    return f"Witty new words.\n\n{entries}Meaning: {meaning}\nNew word:"


def read_suggestions(text: str) -> list[Suggestion]:
    """Every "first + second = word" in it."""
    found = (Suggestion(word, first, second) for first, second, word in _LINE.findall(text.lower()))
    return list(dict.fromkeys(found))[:MOST]


def draw_suggestions(
    model: LanguageModel, meaning: str, liked: Sequence[Example], seed: int, drafts: int
) -> list[Suggestion]:
    request = Draw(
        model.ids(_prompt(meaning, liked), opening=True),
        seeds=[f"coin:{seed}:{draft}".encode() for draft in range(drafts)],
        stop=Stop(14, ("\n",)),
        sampler=Sampler(temperature=0.9, top_p=0.95),
    )
    lines = ("".join(token.text for token in draft) for draft in model.draw(request))
    return read_suggestions("".join(line for line in lines if "\n" in line))


def ask_for_suggestions(meaning: str, liked: Sequence[Example]) -> list[Message]:
    examples = "\n".join(f"{_line(each)} ({text})" for text, each in [*EXAMPLES[:4], *liked])
    task = (
        "You coin witty English words that people can say at first sight. Blend two words that share a sound and "
        "between them carry the meaning. Use none of the meaning's own words, and no word that exists. Answer with 20 "
        f"lines, each of the form first + second = word, in 6 to 12 letters. Examples:\n{examples}"
    )
    return [Message("system", task), Message("user", meaning)]


def proposals_from(suggestions: Sequence[Suggestion], pool: Pool) -> list[Proposal]:
    """The suggestions that pass the rules and are made as they claim. They start level with the search's leaders."""
    level = min((each.merit for each in pool.leaders(6)), default=0)
    proposals = []
    for word, first, second in suggestions:
        opening, closing = shared_opening(word, first), shared_opening(word[::-1], second[::-1])
        is_blend = min(opening, closing) >= 2 and opening + closing >= len(word) - 1
        if (
            is_blend
            and pool.rules.allows(word, second)
            and is_unpleasant(word) <= is_unpleasant(" ".join(pool.target.own))
        ):
            proposals.append(Proposal(word, (Piece(word[:opening], first), Piece(word[-closing:], second)), level))
    return proposals


def rank_by_scores(model: LanguageModel, meaning: str, words: Sequence[str]) -> list[str]:
    """Best first, by how likely the model finds each word, and how much likelier the meaning makes it."""
    entries = "".join(f"{text}: {each.word}\n" for text, each in EXAMPLES)
    spellings = [model.ids(f" {word}\n") for word in words]

    def bits_given(text: str) -> np.ndarray:
        context = model.ids(f"Witty new words.\n\n{entries}{text}:", opening=True)
        return np.array([sum(scores.bits) for scores in model.score(*(Score(context, each) for each in spellings))])

    return [words[at] for at in np.argsort(bits_given(meaning) - 0.7 * bits_given("something"))]


def ask_for_ranking(meaning: str, words: Sequence[str]) -> list[Message]:
    task = "Rank these new words by which a person would rather say for the meaning. Answer with the words, best first."
    return [Message("system", task), Message("user", f"Meaning: {meaning}\nWords: {', '.join(sorted(words))}")]


def read_ranking(text: str, words: Sequence[str]) -> list[str]:
    """The words in the order that the text names them. Those that it leaves out come last."""
    places = {word: found.start() for word in words if (found := re.search(rf"\b{word}\b", text.lower()))}
    return sorted(words, key=lambda word: places.get(word, len(text)))
