"""Builds dictionary.xz and pictured.xz: python build_dictionary.py WORDNET_FOLDER SCOWL_FOLDER VOCABULARY_FILE

The SCOWL folder holds its english-words.* and american-words.* lists. The file is BERT's vocab.txt, whose order is by
frequency. Run build.py first, and build_vectors.py afterwards.
"""

import lzma
import re
import sys
from pathlib import Path

from treadle_coiner.science import english

HERE = Path(__file__).parent
FILES = {"noun": "noun", "verb": "verb", "adjective": "adj"}
VISIBLE = {5, 6, 8, 13, 15, 17, 18, 19, 20}
"""WordNet's classes of animals, artefacts, body parts, foods, places, natural objects, people, phenomena and plants."""
PICTURED = 800
SCENES = """red orange yellow green blue purple pink brown black white grey golden silver dark bright pale misty foggy
sunny stormy snowy rainy frozen burning calm lonely crowded ancient modern cozy gloomy joyful angry sleepy playful
elegant messy wild rusty shiny fluffy spooky festive peaceful romantic majestic tiny huge abstract sunset sunrise
night dusk autumn winter spring summer shadow reflection smile kiss wedding party dance sleep run swim fly jump climb
eat read sing ruin temple pagoda castle cathedral skyline lighthouse waterfall volcano glacier canyon jungle meadow
blossom petal tulip daisy sunflower cactus mushroom moss kitten puppy parrot owl penguin panda giraffe zebra monkey
fox deer rabbit squirrel dolphin whale ocean ember shark turtle frog butterfly bee pizza burger noodle dessert
espresso rocket astronaut galaxy fireworks rainbow robot laptop bicycle guitar umbrella graffiti cartoon portrait
diagram map"""


def levels(scowl: Path) -> dict[str, int]:
    """The size of the smallest SCOWL list that has each word."""
    found: dict[str, int] = {}
    for level in 10, 20, 35, 40:
        for spelling in "english", "american":
            for word in (scowl / f"{spelling}-words.{level}").read_text("latin-1").split():
                found.setdefault(word, level)
    return found


def first_senses(wordnet: Path) -> dict[str, tuple[int, str]]:
    """The class and definition of each word's commonest sense, leaving out senses that are names."""
    senses = {}
    for part, name in FILES.items():
        synsets = {line[:8]: line for line in (wordnet / f"data.{name}").open() if line[0] != " "}
        for word, _, count, *fields in (line.split() for line in (wordnet / f"index.{name}").open() if line[0] != " "):
            lines = (synsets[at] for at in fields[-int(count) :])
            if english.usual_part(word) == part and (line := next((s for s in lines if _lists(s, word)), None)):
                gloss = re.sub(r"\([^)]*\)", "", line.split("|")[1]).split(";")[0].split('"')[0]
                senses[word] = int(line[9:11]), " ".join(gloss.split()[:16])
    return senses


def _lists(synset: str, word: str) -> bool:
    return f" {word} " in synset.split("|")[0].replace("(", " ")


def main(wordnet: Path, scowl: Path, vocabulary: Path) -> None:
    level, senses = levels(scowl), first_senses(wordnet)
    rank = {token: at for at, token in enumerate(vocabulary.read_text().split())}
    spoken = {line.partition(" ")[0] for line in english.shipped("sounds.xz")}
    words = [word for word in english.words() if word in level and word in senses and word in spoken]
    listed = set(words)

    def is_inflection(word: str) -> bool:
        """Common ones, such as "morning" and "tired", are words in their own right."""
        if word.endswith("ness") or (word.endswith(("s", "ed", "ing")) and listed & {*english.bases(word)} - {word}):
            return rarity(word) > (2 if word.endswith(("ss", "ing")) else 0)
        return False

    def rarity(word: str) -> int:
        return {10: 0, 20: 1, 35: 2, 40: 3}[level[word]] + (rank.get(word, 99_999) > 9_000) + (word not in rank)

    words = [word for word in words if not is_inflection(word) and rarity(word) < 5]
    words.sort(key=lambda word: (rarity(word), rank.get(word, 99_999)))
    _save("dictionary.xz", [f"{word} {rarity(word)} {senses[word][0]} {senses[word][1] or word}" for word in words])
    things = [word for word in words if senses[word][0] in VISIBLE and (senses[word][0] != 18 or rarity(word) < 1)]
    _save("pictured.xz", list(dict.fromkeys([*SCENES.split(), *things]))[:PICTURED])


def _save(name: str, lines: list[str]) -> None:
    (HERE / name).write_bytes(lzma.compress("\n".join(lines).encode(), preset=9))


if __name__ == "__main__":
    main(*map(Path, sys.argv[1:]))
