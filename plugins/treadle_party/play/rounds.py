"""Opening a round's stories, and closing them."""

import math
import random
from collections.abc import Sequence
from uuid import UUID

from treadle_competitions.sdk import entries
from treadle_competitions.sdk.science import drift, new_seed
from treadle_party.models import Party, Room, Round, Seat, Story
from treadle_party.play.state import RoundState, present
from treadle_party.science.games import GAMES, WARM_UP, Game
from treadle_party.science.prompts import Prompt, next_prompt, parse_own
from treadle_party.science.scenes import opening_scenes

MOST_STORIES = 24
"""A larger room plays in pairs."""


def open_round(room: Room, party: Party, number: int) -> Round:
    """Every hand is dealt now, so that it is ready when the introduction ends."""
    round_ = Round(party=party, number=number, seed=new_seed())
    played = [each.prompt for each in Round.objects.filter(party__room=room)]
    round_.prompt = next_prompt(round_.game, parse_own(room.own_prompts), played, random.SystemRandom())
    round_.script = opening_scenes(round_.game)
    round_.save()
    teams = [] if GAMES[round_.game].shared else _teams(room, present(room))
    if round_.game in ("story", "one_story"):
        teams.insert(0, [])
    for index, team in enumerate(teams):
        _open_story(room, round_, index, team)
    return round_


def seat_latecomer(state: RoundState, seat: Seat) -> None:
    """Someone who joins while the room is writing gets a story, or a place in a team that is short of one."""
    if GAMES[state.round.game].shared or state.scene.kind not in ("intro", "writing"):
        return
    teams = [
        story
        for story in state.stories.values()
        if any(not (each.is_bot or each.removed) for each in story.writers.all())
    ]
    unended = [story for story in teams if not state.entries[story.number].ended]
    smallest = min(unended, key=lambda story: len(story.writers.all()), default=None)
    if smallest and (len(teams) >= MOST_STORIES or len(smallest.writers.all()) < state.room.team_size):
        smallest.writers.add(seat)
    else:
        _open_story(state.room, state.round, max(state.stories, default=0) + 1, [seat])


def close_stories(state: RoundState) -> None:
    """The model finishes what was begun. A story in which nobody moved is left out."""
    for number, story in state.stories.items():
        writers = story.writers.all()
        if writers and not (state.entries[number].line.steps and any(not seat.removed for seat in writers)):
            writers.exclude(device="").update(away=True)
            entries.delete([story.entry_id])
        else:
            entries.close(story.entry_id)


def warm_up_prompt(room: Room) -> Prompt:
    puzzle = drift.deck()[room.pk.int % len(drift.deck())]
    return Prompt(puzzle.opening, (puzzle.theme,))


def open_warm_up(room: Room) -> UUID:
    """A short story to try in the lobby, so that nobody needs instructions."""
    return _deal_entry(room, WARM_UP, warm_up_prompt(room), 0, seed="")


def _teams(room: Room, seats: Sequence[Seat]) -> list[list[Seat]]:
    """People who joined one after another, and so probably sit together, share a story. Bots play alone."""
    people = [seat for seat in seats if not seat.is_bot]
    size = max(room.team_size, math.ceil(len(people) / MOST_STORIES))
    teams = [people[start : start + size] for start in range(0, len(people), size)]
    return teams + [[seat] for seat in seats if seat.is_bot]


def _open_story(room: Room, round_: Round, number: int, team: Sequence[Seat]) -> None:
    prompt = round_.prompt
    # Each theme is drawn afresh. If they were dealt evenly, the last could be guessed by counting.
    theme = random.SystemRandom().randrange(len(prompt.themes) or 1)
    entry_id = _deal_entry(room, GAMES[round_.game], prompt, theme, round_.seed)
    Story.objects.create(round=round_, number=number, entry_id=entry_id, theme=theme).writers.set(team)


def _deal_entry(room: Room, game: Game, prompt: Prompt, theme: int, seed: str) -> UUID:
    target = prompt.themes[theme].text if prompt.themes else ""
    rules = game.rules(prompt.themes)
    entry = entries.open_entry(room.project, room.model, prompt.opening, rules, player=None, seed=seed, theme=target)
    entries.deal(entry.id, None, entry.line.move)
    return entry.id
