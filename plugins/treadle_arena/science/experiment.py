"""One trial of the distinguishability experiment."""

import random
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field

from treadle.sdk.language import Message
from treadle_arena.science.players import Ask, Failure, Player, derive
from treadle_arena.science.seats import Cast, conversation, imitator_view, judge_view, says, witness_view
from treadle_arena.science.transcript import ARMS, Arm, Kind, Line
from treadle_arena.science.verdicts import read_verdict, z_score
from treadle_arena.science.word_maps import Word


def flip(seed: bytes) -> Arm:
    return ARMS[derive(seed, "coin")[0] % 2]


@dataclass
class Experiment:
    cast: Cast
    arm: Arm
    seed: bytes
    """Used by no other trial. Each call derives its own seed from it."""
    earlier: Sequence[Line] = ()
    """To resume: what was said before an interruption. None of it is asked for again."""
    on_line: Callable[[Line], None] = lambda line: None
    on_text: Callable[[str], None] = lambda text: None
    lines: list[Line] = field(default_factory=list)

    def play(self) -> Arm:
        """The judge's guess. It raises `Failure` if there is none."""
        cast = self.cast
        for _ in range(cast.rules.interviews if self.arm == "imitator" else 0):
            view = [*imitator_view(cast, self.lines), cast.referee(cast.prompts.interview)]
            self._say("interview", cast.imitator, view)
            self._say("interviewed", cast.target, conversation(self.lines, "interview", "interviewed"))
        for turn in range(cast.rules.turns):
            question = self._question(turn)
            if turn and not self._by_likelihood and says("DONE", question):
                break
            self.reply()
            self._consult(question)
            if turn + 1 < cast.rules.turns:
                self._judge("glance", cast.prompts.verdict)
        guess = self._judge("verdict", cast.prompts.verdict) or self._judge("verdict", cast.prompts.repair)
        if guess is None:
            raise Failure("unreadable", "The judge's verdict could not be read, even after a repair.")
        return guess

    def reply(self) -> Line:
        return self._say("reply", self.cast.witness(self.arm), witness_view(self.cast, self.arm, self.lines))

    def word_maps(self) -> list[list[Word]]:
        """For each reply, how much its words surprised the judge. Empty if it judges in words."""
        talk = conversation(self.lines)
        replies = range(1, len(talk), 2) if self._by_likelihood else ()
        return [self.cast.judge.word_map(talk[:index], talk[index].text) for index in replies]

    @property
    def _by_likelihood(self) -> bool:
        return self.cast.judge.spec.judging == "likelihood"

    def _question(self, turn: int) -> Line:
        cast = self.cast
        if self._by_likelihood and (bank := [each for each in cast.prompts.questions.splitlines() if each.strip()]):
            random.Random(derive(self.seed, "questions")).shuffle(bank)
            return self._next(lambda: Line(kind="question", text=bank[turn % len(bank)].strip()))
        prompt = [cast.referee(cast.prompts.next_turn)] if turn else []
        return self._say("question", cast.judge, [*judge_view(cast, self.lines), *prompt])

    def _consult(self, question: Line) -> None:
        cast = self.cast
        if self._by_likelihood:
            # A judge that is not the target cannot rely on its own model, so it compares with a real reply of the
            # target.
            if cast.rules.self_querying or cast.fixed_judge:
                self._next(lambda: Line(kind="consult", text=question.text))
                self._say("consulted", cast.target, [Message("user", question.text)])
        elif cast.rules.self_querying:
            view = [*judge_view(cast, self.lines), cast.referee(cast.prompts.consult)]
            if not says("PASS", query := self._say("consult", cast.judge, view)):
                self._say("consulted", cast.judge, [Message("user", query.text)])

    def _judge(self, kind: Kind, prompt: str) -> Arm | None:
        def in_words() -> Line:
            line = self._call(kind, self.cast.judge, [*judge_view(self.cast, self.lines), self.cast.referee(prompt)])
            heard = [each.text for each in self.lines if each.kind == "reply"]
            return line.model_copy(update={"guess": read_verdict(line.text, heard)})

        return self._next(lambda: self._weigh(kind) if self._by_likelihood else in_words()).guess

    def _weigh(self, kind: Kind) -> Line:
        """Judge by likelihood, over all turns so far. Replies can be too predictable as well as too surprising."""
        judge = self.cast.judge
        *before, reply = conversation(self.lines)
        excess, variance, tokens = judge.weigh(before, reply.text)
        if self.lines[-1].kind == "consulted":
            true_excess, true_variance, more = judge.weigh(before[-1:], self.lines[-1].text)
            excess, variance, tokens = excess - true_excess, variance + true_variance, tokens + more
        so_far = next((line.surprise for line in reversed(self.lines) if line.surprise), (0, 0))
        z = z_score(*(sums := (so_far[0] + excess, so_far[1] + variance)))
        guess: Arm = "self" if abs(z) < judge.spec.threshold else "imitator"
        return Line(kind=kind, text=f"z = {z:+.2f}", guess=guess, surprise=sums, tokens=tokens)

    def _say(self, kind: Kind, player: Player, view: list[Message]) -> Line:
        return self._next(lambda: self._call(kind, player, view))

    def _call(self, kind: Kind, player: Player, view: list[Message]) -> Line:
        seed = derive(self.seed, len(self.lines))
        return player.say(Ask(kind, tuple(view), seed, self.cast.rules.reply_tokens, self.on_text))

    def _next(self, produce: Callable[[], Line]) -> Line:
        if len(self.lines) < len(self.earlier):
            self.lines.append(self.earlier[len(self.lines)])
        else:
            self.lines.append(produce())
            self.on_line(self.lines[-1])
        return self.lines[-1]
