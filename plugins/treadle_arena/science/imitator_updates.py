"""How an imitator learns from the trials that it lost."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Literal

from treadle.sdk.language import Message
from treadle_arena.science.players import Ask, Spec
from treadle_arena.science.seats import Cast, conversation, quoted
from treadle_arena.science.transcript import Arm, Line

Revising = Literal["examples", "instructions"]
LESSONS = 3
INSTRUCTION_TOKENS = 120


@dataclass(frozen=True)
class Played:
    arm: Arm
    guess: Arm | None
    lines: Sequence[Line]

    @property
    def opening(self) -> tuple[str, str]:
        question, reply, *_ = conversation(self.lines)
        return question.text, reply.text


def with_new_examples(spec: Spec, trials: Sequence[Played]) -> Spec:
    """Accepted replies of the real target, to the questions on which the imitator was caught most."""
    caught = Counter(trial.opening[0] for trial in _lost(trials))
    accepted = dict(trial.opening for trial in trials if trial.arm == trial.guess == "self")
    lessons = sorted(accepted.items(), key=lambda example: -caught[example[0]])[:LESSONS] if caught else []
    return spec.model_copy(update={"examples": (*spec.examples, *lessons)[-2 * LESSONS :]})


def revision_ask(cast: Cast, trials: Sequence[Played], seed: bytes) -> Ask | None:
    """The request for new instructions, unless nothing was lost."""
    speakers = {"question": "Judge", "reply": "You", "verdict": "Verdict"}
    shown = [
        "\n".join(f"{speakers[line.kind]}: {quoted(line.text)}" for line in trial.lines if line.kind in speakers)
        for trial in _lost(trials)[:LESSONS]
    ]
    if not shown:
        return None
    if cast.imitator.spec.instructions:
        shown.append(f"Your instructions were: {quoted(cast.imitator.spec.instructions)}")
    view = (Message("user", "\n\n".join(shown)), cast.referee(cast.prompts.revise))
    return Ask("reply", view, seed, INSTRUCTION_TOKENS)


def _lost(trials: Sequence[Played]) -> list[Played]:
    return [trial for trial in trials if trial.arm == trial.guess == "imitator"]
