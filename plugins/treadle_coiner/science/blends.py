"""The default search. It joins the head of one apt word to the tail of another, or to an ending.

Each pass scores the most promising joins exactly, and learns from them which heads and tails carry the meaning.
"""

import re
from collections import Counter
from collections.abc import Iterator

import numpy as np

from treadle_coiner.science import english
from treadle_coiner.science.decency import hides_offence
from treadle_coiner.science.endings import ENDINGS, part_of, root
from treadle_coiner.science.pool import Pool
from treadle_coiner.science.requests import Piece

SOURCES = 70
LEGIBLE = 40
"""Further tails, from short words that the model reads whole inside another."""
PASSES = 4
SCORED = 300
"""Joins embedded in a pass, out of four times as many that are spelt out."""
RELATED = 0.4
"""The least cosine between words of one family, measured from the average word."""
VOWELS = "aeiouy"
_FINISHED = re.compile("...(?:[^e]ed|ing|ish|ful|less|ness|ous|ly)$")
"""English adds no further ending to these: "scaredity" is no word."""


def heads(word: str) -> Iterator[Piece]:
    """The word, and its openings that end at a vowel's edge and are long enough to recall it."""
    yield Piece(word, word)
    for cut in range(max(4, len(word) // 2), min(len(word), 9)):
        if (word[cut] in VOWELS and word[cut - 1] not in VOWELS) or (word[cut - 1] in "oi" and word[cut] not in VOWELS):
            yield Piece(word[:cut], word)


def tails(word: str) -> Iterator[Piece]:
    """The word, and its closings that start at a vowel or at the consonant before one, and still recall it.

    The "lity" of "hostility" says no more than an ending would, and suits few heads.
    """
    yield Piece(word, word)
    for cut in range(max(1, len(word) - 8), len(word) - 3):
        if re.match("[^aeiouy]?[aeiouy]", closing := word[cut:]) and len(root(closing)) >= 3:
            yield Piece(closing, word)


def join(head: Piece, tail: Piece) -> str:
    """One spelling, in which letters that the two share at the joint appear once. Empty if they do not go together."""
    front, back = head.text, tail.text
    if head.source[:4] == tail.source[:4]:
        return ""
    if not tail.source:
        if _FINISHED.search(front) or front[-1] == back[0] not in VOWELS:
            return ""
        if back[0] in VOWELS:
            return (front.rstrip(VOWELS) if len(front.rstrip(VOWELS)) >= 4 else re.sub("[ey]$", "", front)) + back
        return re.sub("(?<![aeiou])y$", "i", front) + back
    for shared in (3, 2, 1):
        if front.endswith(back[:shared]) and len(back) > shared + 1:
            return front + back[shared:]
    return front + back if (front[-1] in VOWELS) != (back[0] in VOWELS) or back == tail.source else ""


def search(pool: Pool, aspects: list[str], closings: frozenset[str], random: np.random.Generator) -> Iterator[float]:
    """Fills the pool, and yields the share done.

    `aspects` are words that each name one side of the meaning, and `closings` the tails that the model reads whole.
    """
    controls = pool.controls
    if not (sources := _sources(pool, aspects)):
        return
    fronts = list({piece.text: piece for word in reversed(sources) for piece in heads(word)}.values())
    backs = list({piece.text: piece for word in reversed(sources) for piece in tails(word)}.values())
    fronts, backs = ([piece for piece in side if not _misleads(pool, piece)] for side in (fronts, backs))
    legible = [word for word in pool.atlas.nearest(pool.target, 4000) if word in closings and not pool.rules.bans(word)]
    backs += [Piece(word, word) for word in legible[:LEGIBLE] if word not in sources]
    backs = [piece for piece in backs if piece.text not in ENDINGS] + [Piece(ending) for ending in ENDINGS]
    backs = [piece for piece in backs if controls.part in ("any", part_of(piece.text, piece.source))]
    guess = _first_guess(pool, fronts, backs, closings)
    lengths = np.add.outer([len(piece.text) for piece in fronts], [len(piece.text) for piece in backs])
    untried = (lengths >= controls.shortest) & (lengths <= controls.longest + 2)
    surprise, seen = np.zeros(guess.shape), np.zeros(guess.shape, bool)

    for done in range(1, PASSES + 1):
        whim = random.gumbel(size=guess.shape) * pool.unit * (0.05 + 0.05 * controls.strangeness) / done
        hope = guess + _learnt(surprise, seen) + whim
        order = np.argsort(np.where(untried, -hope, np.inf), axis=None)[: min(untried.sum(), 30 * SCORED)]
        cells: dict[str, tuple[int, int]] = {}
        for row, column in (divmod(cell, len(backs)) for cell in order.tolist()):
            word = join(fronts[row], backs[column])
            if word in pool.candidates or not pool.rules.allows(word, backs[column].source):
                untried[row, column] = False
            elif cells.setdefault(word, (row, column)) and len(cells) == 4 * SCORED:
                break
        promise = np.array([hope[cell] for cell in cells.values()]) - pool.prices(list(cells))
        words = np.array(list(cells))[np.argsort(-promise)[:SCORED]].tolist()
        for each in pool.score({word: (fronts[cells[word][0]], backs[cells[word][1]]) for word in words}):
            surprise[cells[each.word]], seen[cells[each.word]] = each.fit - guess[cells[each.word]], True
        yield done / PASSES


def _sources(pool: Pool, aspects: list[str]) -> list[str]:
    """Words near the whole meaning, and near each side of it, with at most two of a family such as "read"."""
    aims = [pool.target, *(pool.target + 0.7 * pool.embed(aspects) if aspects else [])]
    lists = [[word for word in pool.atlas.nearest(aim, 300) if not pool.rules.bans(word)] for aim in aims]
    ranks = {word: rank for words in lists[1:] for rank, word in enumerate(words[: SOURCES // len(lists)])}
    families: Counter[str] = Counter()
    sources = []
    for word in dict.fromkeys([*lists[0][: SOURCES // 3], *sorted(ranks, key=ranks.__getitem__), *lists[0]]):
        families[word[:4]] += 1
        if families[word[:4]] <= 2 and not hides_offence(word):
            sources.append(word)
    return sources[:SOURCES]


def _misleads(pool: Pool, piece: Piece) -> bool:
    """Whether it spells an unrelated word, as the "liter" of "literature" does."""
    if piece.text not in pool.atlas:
        return False
    spelt, meant = pool.atlas.of([piece.text, piece.source]) - pool.atlas.centre
    return bool(spelt @ meant < RELATED * np.linalg.norm(spelt) * np.linalg.norm(meant))


def _first_guess(pool: Pool, fronts: list[Piece], backs: list[Piece], closings: frozenset[str]) -> np.ndarray:
    """The fit of each head and tail if their meanings just added up. A piece says as much as it recalls of its word."""
    vectors = pool.embed([piece.text for piece in fronts])
    ahead = (vectors + pool.atlas.of([piece.source for piece in fronts])) / 2
    behind = np.zeros((len(backs), ahead.shape[1]), np.float32)
    if cut := [piece for piece in backs if piece.source]:
        shares = np.array([(len(piece.text) / len(piece.source)) ** 2 for piece in cut])
        shares *= [0.8 if piece.text in closings else 0.4 for piece in cut]
        behind[: len(cut)] = pool.atlas.of([piece.source for piece in cut]) * shares[:, None]
    lengths = np.add.outer((ahead**2).sum(1).clip(1), (behind**2).sum(1)) + 2 * ahead @ behind.T
    return np.asarray(np.add.outer(ahead @ pool.target, behind @ pool.target) / np.sqrt(lengths))


def _learnt(surprise: np.ndarray, seen: np.ndarray) -> np.ndarray:
    """How much better than guessed each head and tail did, shrunk towards nothing where it was seldom tried."""
    left = (surprise - surprise.sum() / max(seen.sum(), 1)) * seen
    by_head = left.sum(1, keepdims=True) / (seen.sum(1, keepdims=True) + 1)
    by_tail = ((left - by_head) * seen).sum(0) / (seen.sum(0) + 1)
    return np.asarray(by_head + by_tail)


def decoys(count: int, random: np.random.Generator) -> list[str]:
    """Words like those that the search makes, from sources picked at random."""
    common = [word for word in english.words()[500:6000] if 4 <= len(word) <= 8]
    made: list[str] = []
    while len(made) < count:
        first, second = (common[at] for at in random.integers(len(common), size=2))
        backs = list(tails(second)) if len(made) % 2 else [Piece(ending) for ending in ENDINGS]
        word = join(Piece(first, first), backs[random.integers(len(backs))])
        if 6 <= len(word) <= 12 and word not in made and not english.exists(word) and not hides_offence(word):
            made.append(word)
    return made
