"""The most that a trial can cost, found by playing it with stub players whose messages run to the limit."""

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

CostFunction = Callable[[int, int], float]
"""Given the numbers of input and output tokens, returns the cost in dollars."""


@dataclass(frozen=True)
class Price:
    tokens: int
    cost: float


def trial_price(cast: Cast, costs: Mapping[str, CostFunction]) -> Price:
    """The price of the costlier arm, with a verdict that needs a repair. `costs` is keyed by source."""

    def stub(player: Player) -> Player:
        def speak(ask: Ask) -> Line:
            read = _tokens(ask.messages)
            cost = cost_of(read, ask.max_tokens) if (cost_of := costs.get(player.spec.source)) else 0
            text = "x" * ask.max_tokens * CHARACTERS_PER_TOKEN
            return Line(kind=ask.kind, text=text, tokens=read + ask.max_tokens, cost=cost)

        return Player(player.spec, speak, lambda messages, reply: (0, 1, _tokens((*messages, Message("user", reply)))))

    judge = cast.fixed_judge and stub(cast.fixed_judge)
    stubbed = replace(cast, imitator=stub(cast.imitator), target=stub(cast.target), fixed_judge=judge)
    trials = [Experiment(stubbed, arm, b"") for arm in ARMS]
    for trial in trials:
        with suppress(Failure):
            trial.play()
    return Price(
        max(sum(line.tokens for line in trial.lines) for trial in trials),
        max(sum(line.cost for line in trial.lines) for trial in trials),
    )


def _tokens(messages: tuple[Message, ...]) -> int:
    return TEMPLATE_TOKENS + sum(len(message.text) for message in messages) // CHARACTERS_PER_TOKEN
