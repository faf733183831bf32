"""From a meaning to cards. This loads torch, so the server runs it through `compute`."""

from collections.abc import Generator
from dataclasses import replace

import numpy as np

from treadle.sdk.errors import Refused
from treadle_coiner.science import blends, english, gumbel
from treadle_coiner.science.dictionary import Vectors, definitions, open_atlas
from treadle_coiner.science.endings import ENDINGS, part_of
from treadle_coiner.science.gaps import Survey, survey
from treadle_coiner.science.meanings import Meaning
from treadle_coiner.science.pool import Pool
from treadle_coiner.science.pronunciation import ipa
from treadle_coiner.science.requests import Candidate, Card, Coinage, Controls, Piece, Place, Progress
from treadle_coiner.science.review import Critic, review
from treadle_coiner.science.rules import STEM, Rules, stems
from treadle_coiner.science.spaces import Space, closings, open_space

CANCELLED = 0.1
"""A sum shorter than this share of its weights is noise."""
SYNONYMS = 300
DECOYS = 9


def locate(space: Space, meaning: Meaning) -> Vectors:
    """The meaning as a unit vector."""
    if meaning.foreign and not space.multilingual:
        raise Refused(
            "This model reads only English, and the meaning is in another script. Write it in English, or choose a "
            "multilingual encoder such as sentence-transformers/paraphrase-multilingual-MiniLM-L12-v2."
        )
    vectors = list(space.embed([term.text for term in meaning.terms])) if meaning.terms else []
    weights = [term.weight for term in meaning.terms]
    if meaning.image:
        vectors, weights = [*vectors, space.see(meaning.image)], [*weights, 1]
    total: Vectors = np.array(weights, np.float32) @ np.array(vectors)
    if np.linalg.norm(total) <= CANCELLED * np.abs(weights).sum():
        raise Refused("The parts of this meaning cancel out, which leaves nothing to name. Change a part or a weight.")
    return _unit(total)


def coin(place: Place, meaning: Meaning, controls: Controls) -> Generator[Progress, None, Coinage]:
    space = open_space(place.weights)
    target = locate(space, meaning)
    atlas = yield from open_atlas(place, space.embed, english.FAMILIAR)
    synonyms = list(atlas.nearest(target, SYNONYMS))
    rules = Rules(controls, meaning.own_words, synonyms)
    rules.ban(word[:STEM] for word in meaning.opposites)
    # What all words have in common says nothing about this meaning.
    aim = _unit(_towards(space, target, controls.like) - atlas.centre)
    critic = _other_critic(place, meaning, controls.like) or Critic(space.embed, aim, definitions(place, space.embed))
    random = np.random.default_rng(controls.seed)
    cards: list[Card] = []
    bans: list[list[str]] = []

    for number in range(1, controls.rounds + 1):
        pool = Pool(space.embed, atlas, aim, controls, rules)
        count = controls.count if controls.rounds == 1 else min(controls.count, 3)
        if controls.method == "gumbel":
            steps = gumbel.search(space, pool, random)
        else:
            steps = blends.search(pool, meaning.aspects, closings(space), random)
        stage = f"Round {number} of {controls.rounds}: tried" if controls.rounds > 1 else "Tried"
        for done in steps:
            message = f"{stage} {len(pool.candidates):,} spellings"
            yield Progress((number - 1 + done) / controls.rounds, message, pool.leaders(count))
        review(pool, critic)
        if not (chosen := pool.leaders(count)):
            break
        chosen = sorted((_titled(pool, each) for each in chosen), key=lambda each: -each.merit)
        cards += [_card(pool, each, target, number) for each in chosen]
        if number < controls.rounds:
            obvious = [word for word in synonyms if not rules.bans(word)][:5]
            pieces = [piece for each in chosen for piece in each.pieces if piece.text not in ENDINGS or piece.source]
            used = [piece.source or piece.text for piece in pieces if piece.source or len(piece.text) > 3]
            bans.append(list(dict.fromkeys(used + obvious)))
            rules.ban(word[:STEM] for word in bans[-1])
    if not cards:
        raise Refused("No new word fits these controls. Allow more lengths, or ban fewer pieces.")
    own = tuple(stems(meaning.own_words))
    nearest = [word for word in synonyms if not word.startswith(own)][:8]
    return Coinage(cards, nearest, bans, blends.decoys(DECOYS, random))


def find_gaps(place: Place, probes: int, seed: int) -> Generator[Progress, None, Survey]:
    atlas = yield from open_atlas(place, open_space(place.weights).embed)
    return (yield from survey(atlas, probes, seed))


def _towards(space: Space, target: Vectors, like: str) -> Vectors:
    return _unit(target + space.embed([like])[0]) if like else target


def _other_critic(place: Place, meaning: Meaning, like: str) -> Critic | None:
    """None without another encoder, or if it cannot make the meaning out."""
    if not place.critic or place.critic == place.weights or meaning.image:
        return None
    space = open_space(place.critic)
    try:
        aim = _towards(space, locate(space, meaning), like)
    except Refused:
        return None
    return Critic(space.embed, aim, definitions(replace(place, weights=place.critic), space.embed))


def _titled(pool: Pool, title: Candidate) -> Candidate:
    """Follow a coined word with the real words that bring the whole closest to the meaning."""
    for _ in range(pool.controls.title_words - 1):
        used = tuple((piece.source or piece.text)[:4] for piece in title.pieces)
        apt = [word for word in pool.atlas.nearest(pool.target, SYNONYMS) if not pool.rules.bans(word)]
        if not (options := [word for word in apt if not word.startswith(used)][:40]):
            break
        fits = pool.embed([f"{title.word} {word}" for word in options]) @ pool.target
        best, gain = options[fits.argmax()], float(fits.max()) - title.fit
        pieces = (*title.pieces, Piece(best, best))
        title = replace(
            title, word=f"{title.word} {best}", pieces=pieces, fit=title.fit + gain, merit=title.merit + gain
        )
    return title


def _card(pool: Pool, chosen: Candidate, target: Vectors, number: int) -> Card:
    vector = pool.vectors[chosen.word] if chosen.word in pool.vectors else pool.embed([chosen.word])[0]
    part = "title" if " " in chosen.word else part_of(chosen.word, chosen.pieces[-1].source)
    neighbours = list(pool.atlas.nearest(vector, 5))
    return Card(
        chosen.word, part, ipa(chosen.word, chosen.pieces), chosen.pieces, neighbours, float(vector @ target), number
    )


def _unit(vector: Vectors) -> Vectors:
    return np.asarray(vector / np.linalg.norm(vector), np.float32)
