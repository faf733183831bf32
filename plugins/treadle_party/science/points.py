"""Points. Each game gives a good player about a thousand, whatever the size of the room."""

from collections import Counter
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass

from treadle_party.science.games import GameName
from treadle_party.science.scenes import Scene

SPOTTING = 300
GUESSING = 150
BEING_GUESSED = 600
"""For a secret mission that every guesser gets right."""
AGREEING = 100
PER_DEGREE: dict[GameName, int] = {"drift": 10, "mission": 5}

Votes = Mapping[int, int]
"""Each voter's choice on one ballot, by seat number."""


@dataclass(frozen=True)
class Result:
    """What the points need to know of a story."""

    writers: Collection[int]
    """Seat numbers. The model's own story has none."""
    theme: int = 0
    warmth: int = 0


def vote_worth(voters: int) -> int:
    return 100 if voters >= 16 else 200 if voters >= 8 else 300


def winning_choices(votes: Votes) -> list[int]:
    counts = Counter(votes.values())
    return sorted(choice for choice, count in counts.items() if count == max(counts.values()))


def right_choice(ballot: Scene, stories: Mapping[int, Result]) -> int | None:
    """The answer to a ballot that has one."""
    if ballot.question == "model":
        return next(index for index, number in enumerate(ballot.stories) if not stories[number].writers)
    return stories[ballot.stories[0]].theme if ballot.question == "theme" else None


def ballot_points(ballot: Scene, votes: Votes, stories: Mapping[int, Result]) -> Counter[int]:
    """By seat number."""
    points: Counter[int] = Counter()
    right = [seat for seat, choice in votes.items() if choice == right_choice(ballot, stories)]
    match ballot.question:
        case "favourite":
            for choice in votes.values():
                points.update(dict.fromkeys(stories[ballot.stories[choice]].writers, vote_worth(len(votes))))
        case "model":
            points.update(dict.fromkeys(right, SPOTTING))
        case "theme" if right:
            points.update(dict.fromkeys(right, GUESSING))
            earned = 10 * round(BEING_GUESSED * len(right) / len(votes) / 10)
            points.update(dict.fromkeys(stories[ballot.stories[0]].writers, earned))
        case "card":
            winners = winning_choices(votes)
            points.update({seat: AGREEING for seat, choice in votes.items() if choice in winners})
    return points


def round_points(
    game: GameName, script: Sequence[Scene], votes: Mapping[int, Votes], stories: Mapping[int, Result]
) -> Counter[int]:
    """By seat number. `votes` is by each ballot's position in the script."""
    points: Counter[int] = Counter()
    for story in stories.values():
        points.update(dict.fromkeys(story.writers, PER_DEGREE.get(game, 0) * story.warmth))
    for position, cast in votes.items():
        points.update(ballot_points(script[position], cast, stories))
    return points


def place_of(score: float, scores: Collection[float]) -> int:
    """From 1. Equal scores share a place."""
    return 1 + sum(other > score for other in scores)
