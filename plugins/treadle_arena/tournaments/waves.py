"""Playing a wave of trials. Each has a thread, and the job's own thread stores and announces their lines."""

import queue
from concurrent.futures import Future, ThreadPoolExecutor, wait
from dataclasses import dataclass, field

from treadle.sdk.errors import Refused, checkpoint
from treadle.sdk.jobs import Run
from treadle.sdk.projects import record_usage
from treadle_arena.agents.player_registry import PlayerRegistry
from treadle_arena.models import Tournament, Trial
from treadle_arena.science.batches import launch
from treadle_arena.science.experiment import Experiment
from treadle_arena.science.players import Failure
from treadle_arena.science.transcript import Arm, Line
from treadle_arena.topics import tournament_topic, typing_topic
from treadle_arena.tournaments.caps import CapReached, add_tokens
from treadle_arena.tournaments.scoreboard import Scoreboard

SAVE_SECONDS = 0.2
OUTAGES = ("rate_limit", "unavailable", "rejected", "cap")
"""Failures of a service or an allowance, and not of the agent. They pause the tournament."""


@dataclass
class _Wave:
    run: Run
    tournament: Tournament
    new_lines: queue.SimpleQueue[tuple[Trial, Line]] = field(default_factory=queue.SimpleQueue)
    typing: dict[int, str] = field(default_factory=dict)
    tokens: int = 0
    advanced: bool = False
    """Whether any trial got a line."""
    cap: CapReached | None = None
    trouble: list[BaseException] = field(default_factory=list)

    def follow(self, trial: Trial, experiment: Experiment) -> Experiment:
        def on_line(line: Line) -> None:
            self.typing.pop(trial.pk, None)
            self.new_lines.put((trial, line))
            checkpoint()

        experiment.on_line = on_line
        experiment.on_text = lambda text: self.typing.__setitem__(trial.pk, text)
        return experiment

    def save(self, ended: dict[Trial, Future[Arm]]) -> None:
        changed = set(ended)
        calls: list[Line | Failure] = []
        while not self.new_lines.empty():
            trial, line = self.new_lines.get()
            trial.said.append(line.model_dump())
            changed.add(trial)
            calls.append(line)
            self.advanced = True
        for trial, future in ended.items():
            self.typing.pop(trial.pk, None)
            match future.exception():
                case None:
                    trial.guess = future.result()
                    trial.glances = [line["guess"] for line in trial.said if line["kind"] == "glance"]
                case CapReached() as cap:
                    self.cap = cap
                case Failure() as failure:
                    calls.append(failure)
                    self._fail(trial, failure)
                case BaseException() as error:
                    self.trouble.append(error)
        if changed:
            with self.run.saving():
                for trial in changed:
                    fields = ("said", "guess", "glances", "failure", "error", "stalled")
                    Trial.objects.filter(pk=trial.pk).update(**{name: getattr(trial, name) for name in fields})
                tokens = sum(call.tokens for call in calls)
                add_tokens(self.tournament, tokens)
                tournament_topic.publish(self.tournament.pk, "change")
            self.tokens += tokens

    def _fail(self, trial: Trial, failure: Failure) -> None:
        """Fail a trial or, on an outage, pause the tournament.

        If a trial meets an outage twice while the service answers other requests, the trial fails. Otherwise that one
        trial could block the tournament for ever.
        """
        if failure.kind not in OUTAGES or (trial.stalled and failure.retest and failure.retest()):
            trial.failure, trial.error = failure.kind, failure.message
        else:
            trial.stalled = True
            self.trouble.append(
                Refused(f"{failure.message} The trials that were under way will go on when you resume.")
            )


def play_wave(run: Run, board: Scoreboard, players: PlayerRegistry, trials: list[Trial]) -> None:
    """Play each trial on from its last stored line."""
    tournament, pairs = board.tournament, {pair.pk: pair for pair in board.pairs}
    wave, experiments = _Wave(run, tournament), []
    for trial in trials:
        pair = pairs[trial.pair_id]
        cast = players.cast(pair.imitator, pair.target)
        experiments.append(wave.follow(trial, Experiment(cast, trial.arm, pair.seed_of(trial.number), trial.lines)))
    with ThreadPoolExecutor(len(trials)) as pool:
        playing = dict(zip(launch(pool, [each.play for each in experiments]), trials, strict=True))
        shown: dict[int, str] = {}
        while playing:
            wave.save({playing.pop(future): future for future in wait(playing, SAVE_SECONDS).done})
            if (typing := dict(wave.typing)) != shown:
                typing_topic.publish(tournament.pk, "typing", shown := typing)
    ended = sum(bool(trial.guess or trial.failure) for trial in trials)
    record_usage(run.job.user, "arena", "trials", project=tournament.project, tokens=wave.tokens, amount=ended)
    if wave.trouble:
        raise wave.trouble[0]
    # Stop at the cap only if the wave made no progress. Otherwise its calls may have released money that they had set
    # aside.
    if wave.cap and not (wave.advanced or ended):
        raise wave.cap
