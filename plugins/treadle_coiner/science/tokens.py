"""Which of a model's tokens can make up a word."""

import re


def slots(vocabulary: dict[str, int], count: int) -> list[dict[int, str]]:
    """For each of `count` tokens, the ids that can stand there with no space inside the word, and their letters."""

    def matching(pattern: str) -> dict[int, str]:
        found = ((index, re.fullmatch(pattern.replace("_", "([a-z]+)"), token)) for token, index in vocabulary.items())
        return dict(sorted((index, letters[1]) for index, letters in found if letters))

    bare = matching("_")
    if inner := matching("##_"):  # WordPiece
        return [bare] + [inner] * (count - 1)
    if last := matching("_</w>"):  # CLIP
        return [bare] * (count - 1) + [last]
    return [matching("▁_") or bare] + [bare] * (count - 1)
