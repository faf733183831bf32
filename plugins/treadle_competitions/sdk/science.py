"""The sealed rules, their dice and the statistics of judging, as pure functions. Importing this loads no Django."""

from treadle_competitions.science import drift
from treadle_competitions.science.dice import Dice, commitment, new_seed
from treadle_competitions.science.drafts import grow_drafts
from treadle_competitions.science.forbidden_words import forbidden_stems
from treadle_competitions.science.ranks import Estimate, mean_marks
from treadle_competitions.science.rules import (
    HAND,
    MOST_DRAFT_TOKENS,
    MOST_DRAFTS,
    Decision,
    Declaration,
    Draft,
    Line,
    Rules,
    declare,
    finishing,
    settle,
    split_spaces,
    text_of,
)

__all__ = [
    "HAND",
    "MOST_DRAFTS",
    "MOST_DRAFT_TOKENS",
    "Decision",
    "Declaration",
    "Dice",
    "Draft",
    "Estimate",
    "Line",
    "Rules",
    "commitment",
    "declare",
    "drift",
    "finishing",
    "forbidden_stems",
    "grow_drafts",
    "mean_marks",
    "new_seed",
    "settle",
    "split_spaces",
    "text_of",
]
