"""What a trial takes if every message runs to its limit, found by playing it with stand-ins."""

from collections.abc import Callable, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace

from treadle.sdk.language import Message
from treadle_arena.science.experiment import Experiment
from treadle_arena.science.players import Ask, Failure, Player
from treadle_arena.science.seats import Cast
from treadle_arena.science.transcript import ARMS, Line

CHARACTERS_PER_TOKEN = 3
TEMPLATE_TOKENS = 40

Tariff = Callable[[int, int], float]
"""Dollars for so many tokens in and out."""


@dataclass(frozen=True)
class Price:
    tokens: int
    cost: float


def trial_price(cast: Cast, tariffs: Mapping[str, Tariff]) -> Price:
    """The dearer arm, with a repaired verdict. `tariffs` is keyed by source."""

    def stand_in(player: Player) -> Player:
        def speak(ask: Ask) -> Line:
            read = _tokens(ask.messages)
            cost = tariff(read, ask.max_tokens) if (tariff := tariffs.get(player.spec.source)) else 0
            text = "x" * ask.max_tokens * CHARACTERS_PER_TOKEN
            return Line(kind=ask.kind, text=text, tokens=read + ask.max_tokens, cost=cost)

        return Player(player.spec, speak, lambda messages, reply: (0, 1, _tokens((*messages, Message("user", reply)))))

    judge = cast.fixed_judge and stand_in(cast.fixed_judge)
    rehearsal = replace(cast, imitator=stand_in(cast.imitator), target=stand_in(cast.target), fixed_judge=judge)
    trials = [Experiment(rehearsal, arm, b"") for arm in ARMS]
    for trial in trials:
        with suppress(Failure):
            trial.play()
    return Price(
        max(sum(line.tokens for line in trial.lines) for trial in trials),
        max(sum(line.cost for line in trial.lines) for trial in trials),
    )


def _tokens(messages: tuple[Message, ...]) -> int:
    return TEMPLATE_TOKENS + sum(len(message.text) for message in messages) // CHARACTERS_PER_TOKEN
