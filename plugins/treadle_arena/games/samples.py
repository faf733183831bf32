"""Sample replies, which show a person how the model that they are to imitate talks."""

import random
from collections.abc import Callable
from functools import partial

from treadle.sdk.language import Message
from treadle_arena.science.players import Ask, Failure, derive
from treadle_arena.science.seats import Cast

SAMPLES = 3
QUESTIONS = (
    "What did you do last weekend?",
    "What is your favourite food, and why?",
    "How do you make a cup of tea?",
    "What makes a city worth visiting?",
    "Why is the sky blue?",
    "What would you do with a free afternoon?",
    "Which animal would you like to be?",
    "What is the best advice you have had?",
)


def sample_calls(cast: Cast, seed: bytes) -> list[Callable[[], tuple[str, str] | None]]:
    """Calls that each give a question and the target's reply, or None if that fails.

    None of the questions is on the judge's list, so that a reply cannot simply be copied.
    """
    unasked = [question for question in QUESTIONS if question not in cast.prompts.questions]
    chosen = random.Random(derive(seed, "samples")).sample(unasked, min(SAMPLES, len(unasked)))
    return [partial(_sample, cast, question, derive(seed, f"samples/{question}")) for question in chosen]


def _sample(cast: Cast, question: str, seed: bytes) -> tuple[str, str] | None:
    try:
        line = cast.target.say(Ask("reply", (Message("user", question),), seed, cast.rules.reply_tokens))
    except Failure:
        return None
    return question, line.text + "…" * line.cut
