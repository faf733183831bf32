"""The default search. It blends pairs of apt words, and keeps the blends in which a reader can still hear both."""

import re
from collections.abc import Iterator, Sequence

import numpy as np

from treadle_coiner.science import blends
from treadle_coiner.science.affixes import Ending, Root, attach
from treadle_coiner.science.blends import VOWELS, Blend, splits
from treadle_coiner.science.decency import is_unpleasant
from treadle_coiner.science.dictionary import Dictionary
from treadle_coiner.science.pool import Pool, Proposal
from treadle_coiner.science.pronunciation import shared_opening
from treadle_coiner.science.recall import recall
from treadle_coiner.science.requests import Piece
from treadle_coiner.science.sources import Source, echo, heads_for, hosts_for, pair_scores

PAIRS = 400
"""Pairs of words whose cuts are ranked."""
SCORED = 320
"""Spellings that the encoder reads."""
PASSES = 2
RELATED = 0.4
"""The least cosine between words of one family."""
LEAST_WIT = -1.1
UNCLEAR = 0.25
"""Below this `recall`, a piece does not bring its word to mind."""
_ONE_SOUND = {"ch", "sh", "th", "ph", "gh", "ck", "dg", "ng", "qu", "ee", "oo", "ea", "ou", "ai", "oa", "ce", "ge"}
_HISSES = {"S", "Z", "SH", "ZH", "CH", "JH", "TH", "DH", "F", "V"}
_OPENS_A_SYLLABLE = re.compile("(?:s?[ptc][rl]?|[bdfg][rl]?|s[mnw]|[cpst]h|qu|[^aeiouy])?[aeiouy]")


def search(pool: Pool, random: np.random.Generator) -> Iterator[float]:
    """Fills the pool, and yields the share done."""
    heads, hosts = (choose(pool.target, pool.dictionary, pool.rules) for choose in (heads_for, hosts_for))
    if not (heads and hosts):
        return
    scores = pair_scores(heads, hosts, pool.target)
    scores += random.gumbel(size=scores.shape) * (0.02 + 0.2 * pool.controls.strangeness)
    promise = scores + [[1 if host.affix else echo(head.word, host.word) for host in hosts] for head in heads]
    found: dict[str, Proposal] = {}
    pairs = [divmod(cell, len(hosts)) for cell in np.argsort(-promise, axis=None).tolist()]
    for start in range(0, 5 * PAIRS, PAIRS):  # Narrow controls rule out most spellings, so more pairs are tried.
        chosen = [(heads[row], hosts[column], scores[row, column]) for row, column in pairs[start : start + PAIRS]]
        for each in sorted(_proposals(pool, chosen), key=lambda each: -each.craft):
            found.setdefault(each.word, each)
        if len(found) >= SCORED:
            break
    merits = np.array([each.craft for each in found.values()]) - pool.prices(list(found))
    best = [list(found.values())[at] for at in np.argsort(-merits)[:SCORED]]
    for done in range(PASSES):
        pool.score(best[done::PASSES])
        yield (done + 1) / PASSES


def _proposals(pool: Pool, pairs: Sequence[tuple[Source, Source, float]]) -> Iterator[Proposal]:
    cuts: list[tuple[Blend, Source, float]] = []
    for head, host, score in pairs:
        if head.word[:4] == host.word[:4]:
            continue
        if isinstance(host.affix, Ending):
            made = _with_ending(head, host.affix, score, pool.dictionary)
            yield from (each for each in made if _acceptable(pool, each))
        else:
            every = blends.every_blend(head.word, host.word, min(len(head.word), 4), 4)
            cuts += [(blend, head, score) for blend in every if _is_clear(blend, head, pool.dictionary)]
    for (blend, head, score), odds in zip(cuts, blends.scores([cut[0] for cut in cuts]), strict=True):
        pieces = _head_piece(blend.head.letters, head), blend.pieces[1]
        each = Proposal(blend.word, pieces, score + 0.08 * min(odds, 14) + (wit := _wit(blend, head)))
        if wit >= LEAST_WIT and _acceptable(pool, each):
            yield each


def _is_clear(blend: Blend, head: Source, dictionary: Dictionary) -> bool:
    """Whether it has about the host's rhythm, and both pieces bring their own words to mind."""
    return (
        0 <= blend.extra_syllables <= 1
        and (blend.closing >= 5 or blend.overlap >= 2)
        and 2 * blend.closing >= len(blend.second)
        and _head_recall(blend.head.letters, head, dictionary) >= UNCLEAR
        and recall(blend.tail.letters, blend.second, at_end=True) >= 2 * UNCLEAR
        and not _misleads(blend.tail.letters, blend.second, dictionary)
    )


def _wit(blend: Blend, head: Source) -> float:
    """Highest where the head slips into the host, keeping its rhythm and echoing the sounds that it replaces."""
    kept, replaced, tail = blend.head, blend.replaced, blend.tail
    rest = splits(blend.second)[-1 - blend.closing + blend.overlap][1]
    same_vowel = bool(replaced.vowels) and kept.vowels[-1:] == replaced.vowels[-1:]
    same_sound = kept.sounds[-1:] == replaced.sounds[-1:]
    clipped = not _is_whole(kept.letters, head)
    return (
        0.6 * (blend.extra_syllables == 0)
        + 0.45 * same_vowel
        + 0.35 * same_sound
        + 0.25 * min(blend.overlap, 3)
        + 0.4 * tail.stressed
        + 0.4 * min(len(tail.vowels) - 1, 2)
        + 0.6 * recall(tail.letters, blend.second, at_end=True)
        - 0.3 * max(len(blend.second) - blend.closing - 3, 0)
        - clipped * (1.4 - 0.6 * recall(kept.letters, blend.first))
        - 0.8 * (not rest.vowels)
        - 0.8 * (kept.letters[-1] in VOWELS and rest.letters[:1] in VOWELS)
        - 0.8 * (not blend.overlap and not _OPENS_A_SYLLABLE.match(rest.letters))
        - 0.9 * (not replaced.vowels and blend.overlap < 2)  # The head only pushes the host's first letter out.
        - 0.5 * (blend.extra_syllables == 1 and len(kept.vowels) > 1)
        - 0.5 * (len(tail.vowels) < 3 and tail.letters[0] in VOWELS and blend.overlap < 2)
        - 1.2 * ({*kept.sounds[-1:], *rest.sounds[:1]} <= _HISSES)
        - 2.7
    )


def _with_ending(head: Source, ending: Ending, score: float, dictionary: Dictionary) -> Iterator[Proposal]:
    room = len(splits(ending.model)[-1 - len(ending.text)][0].vowels)
    for start, _ in splits(head.word)[min(len(head.word), 4) :]:
        clarity, whole = _head_recall(start.letters, head, dictionary), start.letters == head.word
        if not whole and (clarity < UNCLEAR or (start.letters[-1] in VOWELS) == (ending.text[0] in VOWELS)):
            continue
        word = attach(start.letters, ending.text, is_root=bool(head.affix))
        used = splits(head.word)[shared_opening(word, start.letters)][0]
        craft = (
            0.6 * min(echo(head.word, ending.model), 1.2) * whole
            - 0.35 * max(len(used.vowels) - max(room, 1), 0) * (not head.affix)
            - (not whole) * (1.4 - 0.6 * clarity)
            - 0.8 * (not head.affix and used.letters[-1] in "aeiou" and ending.text[0] in VOWELS)
            + 1.1
        )
        tail = ending.text[len(ending.text) - shared_opening(word[::-1], ending.text[::-1]) :]
        if len(used.letters) >= min(len(head.word), 4) - (not head.affix):
            yield Proposal(word, (_head_piece(used.letters, head), Piece(tail, ending.model)), score + craft)


def _head_piece(letters: str, head: Source) -> Piece:
    return Piece(letters, note=head.affix.note) if isinstance(head.affix, Root) else Piece(letters, head.word)


def _is_whole(letters: str, head: Source) -> bool:
    return letters == head.word or (not head.affix and len(letters) > 3 and f"{letters}e" == head.word)


def _head_recall(letters: str, head: Source, dictionary: Dictionary) -> float:
    if letters == head.word or head.affix:
        return _is_whole(letters, head)
    if letters[-1] + head.word[len(letters)] in _ONE_SOUND or _misleads(letters, head.word, dictionary):
        return 0
    return recall(letters, head.word)


def _misleads(letters: str, source: str, dictionary: Dictionary) -> bool:
    """Whether a piece spells an unrelated word, as the "liter" of "literature" does."""
    if letters not in dictionary or source not in dictionary:
        return False
    spelt, meant = dictionary.of([letters, source])
    return bool(spelt @ meant < RELATED)


def _acceptable(pool: Pool, proposal: Proposal) -> bool:
    """Whether it passes the rules, and its joint spells nothing unrelated or unpleasant."""
    word, (head, tail) = proposal.word, proposal.pieces
    openings = (word[:cut] for cut in range(max(len(head.text) + 1, 5), len(word)))
    return (
        pool.rules.allows(word, tail.source)
        and not any(_misleads(opening, head.source, pool.dictionary) for opening in openings)
        and is_unpleasant(word) <= is_unpleasant(f"{head.source} {tail.source}")
    )
