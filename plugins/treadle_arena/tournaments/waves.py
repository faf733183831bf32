"""Playing a wave: a thread for each trial, while the job's own thread stores and announces what they say."""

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
from treadle_arena.tournaments.scoreboard import Scoreboard, charge

SAVE_SECONDS = 0.2
OUTAGES = ("rate_limit", "unavailable", "rejected")
"""These say more of the service than of the agent, so the first time they pause the tournament and fail no trial."""


@dataclass
class _Wave:
    run: Run
    tournament: Tournament
    news: queue.SimpleQueue[tuple[Trial, Line]] = field(default_factory=queue.SimpleQueue)
    typing: dict[int, str] = field(default_factory=dict)
    tokens: int = 0
    trouble: list[BaseException] = field(default_factory=list)

    def follow(self, trial: Trial, experiment: Experiment) -> Experiment:
        def on_line(line: Line) -> None:
            self.typing.pop(trial.pk, None)
            self.news.put((trial, line))
            checkpoint()

        experiment.on_line = on_line
        experiment.on_text = lambda text: self.typing.__setitem__(trial.pk, text)
        return experiment

    def save(self, ended: dict[Trial, Future[Arm]]) -> None:
        changed = set(ended)
        bills: list[Line | Failure] = []
        while not self.news.empty():
            trial, line = self.news.get()
            trial.said.append(line.model_dump())
            changed.add(trial)
            bills.append(line)
        for trial, future in ended.items():
            self.typing.pop(trial.pk, None)
            match future.exception():
                case None:
                    trial.guess = future.result()
                    trial.glances = [line["guess"] for line in trial.said if line["kind"] == "glance"]
                case Failure() as failure:
                    bills.append(failure)
                    self._fail(trial, failure)
                case BaseException() as error:
                    self.trouble.append(error)
        if changed:
            with self.run.saving():
                for trial in changed:
                    fields = ("said", "guess", "glances", "failure", "error", "stalled")
                    Trial.objects.filter(pk=trial.pk).update(**{name: getattr(trial, name) for name in fields})
                tokens = sum(bill.tokens for bill in bills)
                charge(self.tournament, tokens, sum(bill.cost for bill in bills))
                tournament_topic.publish(self.tournament.pk, "change")
            self.tokens += tokens

    def _fail(self, trial: Trial, failure: Failure) -> None:
        if failure.kind == "cap" or (failure.kind in OUTAGES and not trial.stalled):
            trial.stalled |= failure.kind != "cap"
            self.trouble.append(
                Refused(f"{failure.message} The trials that were under way will go on when you resume.")
            )
        else:
            trial.failure, trial.error = failure.kind, failure.message


def play_trials(run: Run, board: Scoreboard, players: PlayerRegistry, trials: list[Trial]) -> None:
    """Each goes on from its last stored line."""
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
