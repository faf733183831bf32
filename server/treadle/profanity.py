"""Masking English slurs and obscenities in text that a room will see. The stored text never changes."""

import re
import unicodedata
from collections.abc import Sequence
from itertools import accumulate

MASK = "•"

# Masked inside any word.
_ANYWHERE = """arsehole asshole blowjob bollock bullshit cocksuck dickhead dildo ejaculat faggot fuck golliwog handjob
jigaboo masturbat nigga nigger paedophil pedophil raghead shemale shithead towelhead wetback"""
# Masked at the start of a word.
_AT_THE_START = "bastard bitch clitor cunt incest jizz molest orgasm porn shit slut sodomi twat vagina wank whore"
# Masked only as whole words, with their plain endings, since they begin innocent ones.
_ALONE = """anal anus arse ass beaner boob chink cock coon cum dago darkie darky dick dyke fag gook jap kaffir kike
negro paki penis pikey piss polack prick pussies pussy rape raped raping rapist retard retarded sambo semen sperm spic
squaw tits titties trannies tranny wog wop"""
_LOOKALIKES = {"a": "a4@", "e": "e3", "i": "i1!", "o": "o0", "s": "s5$", "t": "t7", "u": "uv"}


def _spellings(words: str) -> str:
    """A pattern for these words. It also matches stretched letters, and digits or signs in place of letters."""

    def spelt(word: str) -> str:
        # A doubled letter makes another word, such as "poorness". A tripled one does not.
        return "".join("[{0}](?:[{0}]{{2,5}})?".format(_LOOKALIKES.get(letter, letter)) for letter in word)

    return "|".join(map(spelt, words.split()))


_INNOCENT = "spices|japes"
_PROFANE = re.compile(
    rf"(?:{_spellings(_ANYWHERE)})[a-z]*"
    rf"|(?<![a-z])(?:{_spellings(_AT_THE_START)})[a-z]*"
    rf"|(?<![a-z])(?!{_INNOCENT})(?:{_spellings(_ALONE)})(?:e?s)?(?![a-z])"
)


def mask_profanity(text: str) -> str:
    """The text at the same length, with all but the first letter of each profane word masked."""
    plain = "".join(unicodedata.normalize("NFKD", character)[0].lower()[0] for character in text)
    masked = list(text)
    for found in _PROFANE.finditer(plain):
        if re.search("[a-z]", found[0]):  # 455 is a number.
            masked[found.start() + 1 : found.end()] = MASK * (len(found[0]) - 1)
    return "".join(masked)


def mask_parts(parts: Sequence[str]) -> list[str]:
    """Masks consecutive parts of one text, so that a word that spans two is caught."""
    masked = mask_profanity("".join(parts))
    return [masked[end - len(part) : end] for part, end in zip(parts, accumulate(map(len, parts)), strict=True)]
