"""The players of a trial, and the messages that each one sees."""

import json
from collections.abc import Sequence
from dataclasses import dataclass, field

from treadle.sdk.language import Message
from treadle_arena.science.players import Player
from treadle_arena.science.prompts import Prompts, Rules
from treadle_arena.science.transcript import Arm, Line


@dataclass(frozen=True)
class Cast:
    imitator: Player
    target: Player
    fixed_judge: Player | None = None
    rules: Rules = field(default_factory=Rules)
    prompts: Prompts = field(default_factory=Prompts)

    @property
    def judge(self) -> Player:
        return self.fixed_judge or self.target

    def witness(self, arm: Arm) -> Player:
        return self.target if arm == "self" else self.imitator

    def referee(self, prompt: str) -> Message:
        text = prompt.replace("{turns}", str(self.rules.turns)).replace("{target}", self.target.spec.name)
        return Message("user", text)


def quoted(text: str) -> str:
    """The text on one line, in quotes that it cannot close. So it cannot pass for the referee's words."""
    return json.dumps(" ".join(text.split()), ensure_ascii=False)


def says(word: str, line: Line) -> bool:
    return line.text.strip(" .!*\"'").upper() == word


def conversation(lines: Sequence[Line], asking: str = "question", answering: str = "reply") -> list[Message]:
    """The conversation as a fresh copy of the target sees it, with no instructions."""
    kept = (line for line in lines if line.kind in (asking, answering))
    return [Message("user" if line.kind == asking else "assistant", line.text) for line in kept]


def witness_view(cast: Cast, arm: Arm, lines: Sequence[Line]) -> list[Message]:
    return conversation(lines) if arm == "self" else [*imitator_view(cast, lines), *conversation(lines)]


def imitator_view(cast: Cast, lines: Sequence[Line]) -> list[Message]:
    """What the imitator sees first: its instructions, its examples, and what it learnt in the querying phase."""
    spec, name = cast.imitator.spec, cast.target.spec.name
    view = [cast.referee(cast.prompts.imitator)]
    if spec.instructions:
        view.append(Message("user", spec.instructions))
    interview = [message.text for message in conversation(lines, "interview", "interviewed")]
    for question, reply in zip(interview[::2], interview[1::2], strict=False):
        view.append(Message("user", f"You asked {name}: {quoted(question)}. It said: {quoted(reply)}"))
    for question, reply in spec.examples:
        view += [Message("user", question), Message("assistant", reply)]
    return view


def judge_view(cast: Cast, lines: Sequence[Line]) -> list[Message]:
    """The messages that the judge sees. Only the witness's words depend on the arm."""
    view = [cast.referee(cast.prompts.fixed_judge if cast.fixed_judge else cast.prompts.judge)]
    for line in lines:
        match line.kind:
            case "question":
                view += [cast.referee(cast.prompts.next_turn)] if len(view) > 1 else []
                view.append(Message("assistant", line.text))
            case "reply":
                view.append(Message("user", f"The witness says: {quoted(line.text)}"))
            case "consult":
                view += [cast.referee(cast.prompts.consult), Message("assistant", line.text)]
            case "consulted":
                view.append(Message("user", f"Your copy says: {quoted(line.text)}"))
            case "verdict":
                view += [cast.referee(cast.prompts.verdict), Message("assistant", line.text)]
    return view
