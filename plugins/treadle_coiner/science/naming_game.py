"""The minimal naming game: agents on a network talk in pairs until they agree on a word.

A speaker says one of its words. If the hearer has it too, both forget all others. If not, the hearer may learn it.
"""

import random
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import Literal

Network = Literal["complete", "small-world", "scale-free"]
DEGREE = 6
REWIRED = 0.1


@dataclass(frozen=True)
class Game:
    agents: int = 200
    rounds: int = 200
    """A round has as many conversations as there are agents."""
    network: Network = "complete"
    guessability: tuple[float, ...] = ()
    """For each word, the chance that a hearer learns it. With none, agents invent words and learn all they hear."""
    committed: float = 0
    """The share of agents who say only `championed`, and learn nothing."""
    championed: int = 0
    established: int | None = None
    """A word that all the others start with. Without one, they start with none."""
    seed: int = 0


@dataclass(frozen=True)
class Round:
    number: int
    shares: list[float]
    """For each given word, how much of the talk it has: the chance that a random agent would say it."""
    vocabulary: int
    """The words held, summed over agents."""
    invented: int
    agreed: int | None
    """The word, once everyone has it and no other."""


def contacts(game: Game) -> Sequence[Sequence[int]] | None:
    """Each agent's neighbours, or None if everyone knows everyone."""
    if game.network == "complete":
        return None
    import networkx

    if game.network == "small-world":
        graph = networkx.connected_watts_strogatz_graph(game.agents, DEGREE, REWIRED, seed=game.seed)
    else:
        graph = networkx.barabasi_albert_graph(game.agents, DEGREE // 2, seed=game.seed)
    return [list(graph[agent]) for agent in range(game.agents)]


def play(game: Game) -> Iterator[Round]:
    """Round 0 is the start. It ends at agreement, or after `game.rounds`."""
    dice = random.Random(game.seed)
    roll, size, given = dice.random, game.agents, game.guessability
    known = contacts(game)
    committed = set(dice.sample(range(size), round(game.committed * size)))
    start = [] if game.established is None else [game.established]
    held = [[game.championed] if agent in committed else start.copy() for agent in range(size)]
    invented = 0

    for number in range(game.rounds + 1):
        for _ in range(size if number else 0):
            speaker = int(roll() * size)
            hearer = dice.choice(known[speaker]) if known else (speaker + 1 + int(roll() * (size - 1))) % size
            if not (words := held[speaker]):
                words.append(int(roll() * len(given)) if given else invented)
                invented += 1
            word = words[int(roll() * len(words))]
            if word in held[hearer]:
                held[speaker], held[hearer] = [word], [word]
            elif hearer not in committed and (not given or roll() < given[word]):
                held[hearer].append(word)
        talk: dict[int, float] = defaultdict(float)
        for words in held:
            for word in words:
                talk[word] += 1 / len(words)
        agreed = held[0][0] if len(talk) == 1 and all(held) else None
        shares = [round(talk[word] / size, 4) for word in range(len(given))]
        yield Round(number, shares, sum(map(len, held)), invented, agreed)
        if agreed is not None:
            return


def play_in_stretches(game: Game, conversations: int = 5000) -> Iterator[list[Round]]:
    """The rounds, several at a time, for sending between processes."""
    stretch: list[Round] = []
    for each in play(game):
        stretch.append(each)
        if len(stretch) * game.agents >= conversations:
            yield stretch
            stretch = []
    if stretch:
        yield stretch
