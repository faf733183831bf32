"""Starting, running and deleting runs of the naming game."""

from collections.abc import Sequence
from contextlib import closing
from dataclasses import asdict, replace
from uuid import UUID

from django.db import transaction

from treadle.sdk import compute
from treadle.sdk.errors import Refused
from treadle.sdk.jobs import JobKind, Run, cancel, enqueue
from treadle.sdk.people import User
from treadle.sdk.projects import Project, record_usage
from treadle_coiner.lexicon.words import lexicon_of
from treadle_coiner.models import Evolution, Word
from treadle_coiner.science.guessability import LINEUP
from treadle_coiner.science.naming_game import Game, play_in_stretches
from treadle_coiner.topics import evolution_topic

STRETCHES = 100
"""The most updates that a run sends."""


@transaction.atomic
def start_evolution(project: Project, user: User, word_ids: Sequence[UUID], game: Game, biased: bool) -> Evolution:
    """`game` numbers the words in the order of `word_ids`."""
    found = {word.pk: word for word in lexicon_of(project).filter(pk__in=word_ids)}
    if len(found) != len(word_ids):
        raise Refused("Choose different words, all from this project's lexicon.")
    if max(game.championed, game.established or 0) >= len(word_ids):
        raise Refused("The championed and the established word must be among those that compete.")
    words = [found[pk] for pk in word_ids]
    game = replace(game, guessability=tuple(_guessability(word) if biased else 1.0 for word in words))
    evolution = Evolution(project=project, created_by=user, words=[word.word for word in words], game=asdict(game))
    evolution.job = enqueue(evolution_job, {}, user=user, project=project, topic=evolution_topic.name(evolution.pk))
    evolution.save()
    record_usage(user, "coiner", "evolution", project=project, tool=game.network, amount=game.agents)
    return evolution


@transaction.atomic
def delete_evolution(evolution: Evolution) -> None:
    if evolution.job:
        cancel(evolution.job)
    evolution_topic.publish(evolution.pk, "deleted")
    evolution.delete()


def _guessability(word: Word) -> float:
    """The share of right guesses, in which the model counts as one player. The word must be `tallied`."""
    by_model = 1 / LINEUP if word.guessability is None else word.guessability
    return float((by_model + word.guessed_right) / (1 + word.guessed))  # type: ignore[attr-defined]


def _evolve(run: Run) -> None:
    """The game is seeded, so a repeat after a kill retraces the same curves."""
    if not (evolution := Evolution.objects.filter(job=run.job).first()):
        return
    game, rounds = Game(**evolution.game), []
    conversations = game.agents * max(5, game.rounds // STRETCHES)
    with closing(compute.stream(play_in_stretches, game, conversations)) as stretches:
        for stretch in stretches:
            news = [asdict(each) for each in stretch]
            rounds += news
            run.report(stretch[-1].number / game.rounds, f"Round {stretch[-1].number}")
            with run.saving():
                Evolution.objects.filter(pk=evolution.pk).update(rounds=rounds)
                evolution_topic.publish(evolution.pk, "rounds", news)


evolution_job = JobKind("coiner.evolution", _evolve)
