"""Titles: a coined word, then real ones."""

from dataclasses import replace

from treadle_coiner.science import english
from treadle_coiner.science.decency import is_unpleasant
from treadle_coiner.science.picture_words import SeenPicture
from treadle_coiner.science.pool import Pool
from treadle_coiner.science.requests import Candidate, Piece

OPTIONS = 30


def make_titles(pool: Pool, chosen: list[Candidate], picture: SeenPicture | None) -> list[Candidate]:
    """Follow each word with the nouns that bring it closest to the meaning. No noun is used twice."""
    seen = [term.text for term in picture.terms] if picture else []
    near = dict.fromkeys([*seen, *pool.dictionary.nearest(pool.target.vector, 300)])
    nouns = [word for word in near if english.usual_part(word) == "noun"]
    nouns = [word for word in nouns if not pool.rules.bans(word) and not is_unpleasant(word)]
    titles = []
    for title in chosen:
        for _ in range(pool.controls.title_words - 1):
            used = tuple((piece.source or piece.text)[:4] for piece in title.pieces)
            if not (options := [word for word in nouns if not word.startswith(used)][:OPTIONS]):
                break
            fits = pool.reader.embed([f"{title.word} {word}" for word in options]) @ pool.reader.aim
            best = int((fits + [0.1 * (word in seen) for word in options]).argmax())
            nouns.remove(noun := options[best])
            pieces = (*title.pieces, Piece(noun, noun))
            title = replace(title, word=f"{title.word} {noun}", pieces=pieces, fit=float(fits[best]))
        titles.append(title)
    return titles
