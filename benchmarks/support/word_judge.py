"""Judges coined words with nothing from the product: WordNet's own files, and an encoder that no search uses."""

import math
import random
import re
from collections import Counter
from pathlib import Path

import torch
from transformers import AutoModel, AutoTokenizer

JUDGE = "sentence-transformers/all-mpnet-base-v2"
SAYABLE_BITS = 42
"""96% of real words cost no more."""


def _in_context(word: str) -> list[tuple[list[str], str]]:
    padded = f"^^^{word}$"
    return [([padded[i - k : i] for k in range(4)], padded[i]) for i in range(3, len(padded))]


class Judge:
    def __init__(self, wordnet: Path) -> None:
        lines = (line for part in ("noun", "verb", "adj", "adv") for line in (wordnet / f"index.{part}").open())
        self._lexicon = {word for line in lines if re.fullmatch("[a-z]+", word := line.split(" ")[0])}
        self._counts: Counter[object] = Counter()
        for word in self._lexicon:
            for contexts, letter in _in_context(word):
                self._counts.update([*contexts, *((context, letter) for context in contexts)])
        self._tokenizer, self._model = AutoTokenizer.from_pretrained(JUDGE), AutoModel.from_pretrained(JUDGE)
        nouns = (wordnet / "data.noun").read_text().splitlines()
        glosses = [line.split("|")[1].split(";")[0].strip() for line in nouns if "|" in line]
        decoys = sorted(random.Random(0).sample(glosses, 300), key=len)
        self._decoys = torch.cat([self._embed(decoys[at : at + 30]) for at in range(0, 300, 30)])

    def shares(self, coined: dict[str, str]) -> dict[str, float]:
        """Given a word for each meaning, the share that are new, sayable, guessable, all three, and glued."""
        tally: Counter[str] = Counter()
        vectors = zip(self._embed(list(coined)), self._embed(list(coined.values())), strict=True)
        for (meaning, word), (meant, said) in zip(coined.items(), vectors, strict=True):
            stems = [own[:5] for own in re.findall("[a-z]{4,}", meaning.lower())]
            checks = {
                "new": word not in self._lexicon and not any(stem in word for stem in stems),
                "sayable": self._bits(word) <= SAYABLE_BITS,
                "guessable": bool((self._decoys @ said).max() < meant @ said),
            }
            checks["usable"] = all(checks.values())
            checks["glued"] = any({word[:i], word[i:]} <= self._lexicon for i in range(3, len(word) - 2))
            tally.update({name: int(passed) for name, passed in checks.items()})
        return {name: count / len(coined) for name, count in tally.items()}

    def _bits(self, word: str) -> float:
        total = 0.0
        for contexts, letter in _in_context(word):
            chance = 1 / 27
            for context in contexts:
                chance = (self._counts[context, letter] + 5 * chance) / (self._counts[context] + 5)
            total -= math.log2(chance)
        return total

    @torch.inference_mode()
    def _embed(self, texts: list[str]) -> torch.Tensor:
        batch = self._tokenizer(texts, padding=True, return_tensors="pt")
        summed = (self._model(**batch).last_hidden_state * batch.attention_mask[..., None]).sum(1)
        return torch.nn.functional.normalize(summed)
