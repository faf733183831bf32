"""The closed loop's step from one round to the next."""

from treadle.sdk.jobs import Run
from treadle_arena.agents import roster
from treadle_arena.agents.player_registry import PlayerRegistry
from treadle_arena.science.imitator_updates import Played, revision_ask, with_new_examples
from treadle_arena.science.transcript import ARMS
from treadle_arena.topics import tournament_topic
from treadle_arena.tournaments.caps import add_tokens
from treadle_arena.tournaments.scoreboard import Scoreboard


def next_round(run: Run, board: Scoreboard, players: PlayerRegistry) -> None:
    """Revise the imitator from the last round, as a new version that starts with no trials."""
    tournament, last = board.tournament, board.rounds[-1]
    loop = tournament.plan.loop
    assert loop
    trials = [Played(trial.arm, guess, trial.lines) for guess in ARMS for trial in last.trials.filter(guess=guess)]
    cast, spec = players.cast(last.imitator, last.target), last.imitator.spec
    if loop.revises == "examples":
        spec = with_new_examples(spec, trials)
    elif ask := revision_ask(cast, trials, last.seed_of(-1)):
        line = cast.imitator.say(ask)
        add_tokens(tournament, line.tokens)
        spec = spec.model_copy(update={"instructions": line.text[:20_000]})
    with run.saving():
        version = roster.add_successor(last.imitator, run.job.user, spec)
        tournament.pairs.create(number=len(board.pairs), imitator=version, target=last.target)
        tournament_topic.publish(tournament.pk, "change")
