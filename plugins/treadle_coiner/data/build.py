"""Builds the word lists in this folder: python build.py WORDNET_FOLDER CMUDICT_FILE SCOWL_FILE

The folder holds WordNet 3.0's data.*, index.*, *.exc and cntlist.rev, and the files are cmudict.dict and SCOWL's
american-english-insane.
"""

import lzma
import math
import random
import re
import sys
from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from difflib import SequenceMatcher
from itertools import permutations, product
from pathlib import Path

HERE = Path(__file__).parent
PARTS = ("noun", "verb", "adj", "adv")
OFFENSIVE = {"ethnic_slur", "obscenity", "disparagement"}

Cost = Callable[[str, str], float]


def save(name: str, lines: Iterable[str]) -> None:
    (HERE / name).write_bytes(lzma.compress("\n".join(lines).encode(), preset=9))


def read_cmudict(path: Path) -> dict[str, list[str]]:
    entries = (line.partition("#")[0].split() for line in path.read_text().splitlines())
    return {word: sounds for word, *sounds in entries if re.fullmatch("[a-z]{2,}", word)}


def build_words(folder: Path, spoken: set[str], listed: set[str]) -> None:
    """words.xz: nouns, verbs and adjectives, most familiar first. others.xz: every other known spelling.

    glosses.xz: some definitions, picked at random.
    """
    synsets = {part: [line for line in (folder / f"data.{part}").open() if line[0] != " "] for part in PARTS}
    marks = [f";u {line[:8]} n" for line in synsets["noun"] if OFFENSIVE & set(_lemmas(line))]
    senses: Counter[str] = Counter()
    offensive: Counter[str] = Counter()
    others = {word for part in PARTS for word in (folder / f"{part}.exc").read_text().split()}
    for part, lines in synsets.items():
        for line in lines:
            for lemma in _lemmas(line):
                others.add(re.sub("[-_' ]", "", lemma.lower()))
                if part != "adv" and re.fullmatch("[a-z]{3,}", lemma):
                    senses[lemma] += 1
                    offensive[lemma] += any(mark in line for mark in marks)
    uses: Counter[str] = Counter()
    for key, _, count in map(str.split, (folder / "cntlist.rev").open()):
        uses[key.partition("%")[0]] += int(count)
    words = [word for word in senses if 2 * offensive[word] < senses[word]]
    words.sort(key=lambda word: (word not in spoken, -uses[word], -senses[word], len(word), word))
    save("words.xz", words)
    glosses = [line.split("|")[1].split(";")[0].strip() for part in PARTS[:3] for line in synsets[part]]
    save("glosses.xz", random.Random(5).sample(glosses, 1500))
    others |= {word for word in listed if not (word.endswith("s") and word[:-1] in listed and len(word) > 3)}
    save("others.xz", sorted(word for word in others - set(words) if re.fullmatch("[a-z]+", word)))


def build_forms(folder: Path) -> None:
    """forms.xz: on each line a word, then its irregular forms."""
    forms: dict[str, set[str]] = defaultdict(set)
    for part in PARTS:
        for form, *bases in map(str.split, (folder / f"{part}.exc").open()):
            for base in bases:
                if re.fullmatch("[a-z]+", form + base) and not form.startswith(base[:5]):
                    forms[base].add(form)
    save("forms.xz", (" ".join([base, *sorted(forms[base])]) for base in sorted(forms)))


def build_relatives(folder: Path) -> None:
    """relatives.xz: on each line a word, then its variants and derivatives that are spelt otherwise."""
    synsets = {
        (part[0], line[:8]): line for part in PARTS[:3] for line in (folder / f"data.{part}").open() if line[0] != " "
    }
    relatives: dict[str, set[str]] = defaultdict(set)
    for line in synsets.values():
        derived = [
            (_lemmas(line)[int(ours, 16) - 1], _lemmas(synsets[part, at])[int(theirs, 16) - 1])
            for at, part, ours, theirs in re.findall(r" \+ (\d{8}) ([nva]) (\w\w)(\w\w)", line)
        ]
        # "Proud" is listed only as an attribute of "pride", as "small" is of "size".
        attributes = [
            pair
            for at, part in re.findall(r" = (\d{8}) ([na]) ", line)
            for pair in product(_lemmas(line), _lemmas(synsets[part, at]))
            if SequenceMatcher(None, *pair).ratio() >= 0.6
        ]
        variants = [pair for pair in permutations(_lemmas(line), 2) if SequenceMatcher(None, *pair).ratio() >= 0.75]
        for word, other in derived + attributes + variants:
            if re.fullmatch("[a-z]+", word + other) and word[0] == other[0] and not other.startswith(word[:5]):
                relatives[word].add(other)
    save("relatives.xz", (" ".join([word, *sorted(others)]) for word, others in sorted(relatives.items())))


def build_parts(folder: Path) -> None:
    """parts.xz: a line of the words that are mostly verbs, and one of those that are mostly adjectives."""
    weights: dict[str, Counter[str]] = defaultdict(Counter)
    for part in PARTS[:3]:
        for word, _, senses, *_ in (line.split() for line in (folder / f"index.{part}").open() if line[0] != " "):
            weights[word][part] += int(senses)
    for key, _, count in map(str.split, (folder / "cntlist.rev").open()):
        word, _, sense = key.partition("%")
        weights[word][(*PARTS, "adj")[int(sense[0]) - 1]] += int(count)
    usual = {word: parts.most_common(1)[0][0] for word, parts in sorted(weights.items()) if word.isalpha()}
    save("parts.xz", (" ".join(word for word in usual if usual[word] == part) for part in ("verb", "adj")))


def build_opposites(folder: Path) -> None:
    """opposites.xz: on each line a word, then its antonyms. An adjective has those of its "see also" too."""
    opposites: dict[str, set[str]] = defaultdict(set)
    for part in PARTS[:3]:
        synsets = {line[:8]: line for line in (folder / f"data.{part}").open() if line[0] != " "}
        for line in synsets.values():
            kin = [synsets[at] for at in re.findall(r" \^ (\d{8}) a", line)]
            against = [synsets[at] for each in [line, *kin] for at in re.findall(r" ! (\d{8}) ", each)]
            for lemma in _lemmas(line):
                opposites[lemma] |= {word for each in against if re.fullmatch("[a-z]{4,}", word := _lemmas(each)[0])}
    lines = (" ".join([word, *sorted(others)]) for word, others in sorted(opposites.items()) if others)
    save("opposites.xz", (line for line in lines if re.fullmatch("[a-z ]+", line)))


def _lemmas(synset: str) -> list[str]:
    fields = synset.split()
    return [lemma.partition("(")[0] for lemma in fields[4 : 4 + 2 * int(fields[3], 16) : 2]]


def align(word: str, sounds: list[str], cost: Cost) -> list[str]:
    """The cheapest way to give each letter no, one or two of the sounds. Empty if there is none."""
    paths: dict[int, tuple[float, list[str]]] = {0: (0.0, [])}
    for place, letter in enumerate(word):
        longer: dict[int, tuple[float, list[str]]] = {}
        for used, (total, path) in paths.items():
            for end in range(max(used, len(sounds) - 2 * (len(word) - place - 1)), min(used + 2, len(sounds)) + 1):
                sound = "+".join(sounds[used:end]) or "-"
                price = total + cost(letter, sound)
                if end not in longer or price < longer[end][0] - 1e-9:
                    longer[end] = (price, [*path, sound])
        paths = longer
    return paths.get(len(sounds), (0.0, []))[1]


def build_sounds(spoken: dict[str, list[str]]) -> None:
    """sounds.xz: each word, then the sounds of each of its letters. Alignments are learnt by Viterbi training."""
    pairs = Counter(
        pair for word, sounds in spoken.items() if len(word) == len(sounds) for pair in zip(word, sounds, strict=True)
    )
    aligned: dict[str, list[str]] = {}
    for step, floor in ((12, 5.0), (12, 0.1), (1, 0.01)):
        letters: Counter[str] = Counter()
        for (letter, _), count in pairs.items():
            letters[letter] += count
        costs: dict[str, dict[str, float]] = defaultdict(dict)
        for (letter, sound), count in pairs.items():
            costs[letter][sound] = -math.log(count / letters[letter])

        def cost(letter: str, sound: str, costs: dict[str, dict[str, float]] = costs, floor: float = floor) -> float:
            return costs[letter].get(sound) or (3 if sound == "-" else 10 - math.log(floor))

        aligned = {word: align(word, spoken[word], cost) for word in list(spoken)[::step]}
        pairs = Counter(pair for word, sounds in aligned.items() for pair in zip(word, sounds, strict=False))
    # What is left out is abbreviations and foreign names.
    regular = (
        f"{word} {' '.join(sounds)}"
        for word, sounds in aligned.items()
        if sounds and min(pairs[pair] for pair in zip(word, sounds, strict=True)) >= 5
    )
    save("sounds.xz", regular)


if __name__ == "__main__":
    dictionary = read_cmudict(Path(sys.argv[2]))
    build_words(Path(sys.argv[1]), set(dictionary), set(Path(sys.argv[3]).read_text().lower().split()))
    build_forms(Path(sys.argv[1]))
    build_relatives(Path(sys.argv[1]))
    build_parts(Path(sys.argv[1]))
    build_opposites(Path(sys.argv[1]))
    build_sounds(dictionary)
