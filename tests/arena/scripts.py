"""Scripted agents with known rates. As a witness each says who it is; as a judge it accepts by a table."""

import random
import re
from dataclasses import dataclass, field

from treadle.sdk.agents import Answer
from treadle_arena.science.players import Player, Spec
from treadle_arena.science.transcript import Line


@dataclass
class Script:
    title: str
    accepts: dict[str, float] = field(default_factory=dict)
    """The chance that it accepts each witness. Itself it always accepts, and others never, unless listed."""
    revision: str = "1"
    calls: list = field(default_factory=list)
    meddle: object = lambda call: None
    """May raise, or give the words in place of the usual ones."""

    @property
    def key(self):
        return f"test.{self.title}"

    def reply(self, call):
        self.calls.append(call)
        return Answer(self.meddle(call) or self._words(call), tokens=10)

    def _words(self, call):
        last = call.messages[-1].text
        # A real model may open with any character, or put the word SAME in a question.
        heard = re.findall(r'witness says: "(?:I am )?(\w*)', " ".join(each.text for each in call.messages))
        if "SAME" in last and heard:
            chance = self.accepts.get(heard[-1], float(heard[-1] == self.title))
            return "SAME" if random.Random(call.seed).random() < chance else "DIFFERENT"
        return "Who are you?" if "Write" in last else f"I am {self.title}"

    def player(self, **spec):
        return Player(
            Spec(name=self.title, source="script", **spec), lambda ask: Line(kind=ask.kind, text=self.reply(ask).text)
        )


def is_verdict(call):
    return "SAME" in call.messages[-1].text


def is_witness(call):
    return call.messages[-1].text.endswith("Who are you?")
