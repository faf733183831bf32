"""An entry's random numbers. They all derive from a secret seed, so repeating a request repeats its drafts."""

import hashlib
import hmac
import secrets
from dataclasses import dataclass

from treadle.sdk.language import noise
from treadle_competitions.science.rules import Pick


def new_seed() -> str:
    return secrets.token_hex(32)


def commitment(seed: str) -> str:
    """Published when writing opens: the SHA-256 of the seed's hexadecimal text."""
    return hashlib.sha256(seed.encode()).hexdigest()


@dataclass(frozen=True)
class Dice:
    seed: str
    entry: str
    """The entry's pseudonym."""

    def draft(self, move: int, draft: int) -> bytes:
        """The engine's seed for one draft. The engine keys it again by position."""
        return self._key("draft", move, draft)

    def pick(self, move: int) -> Pick:
        return lambda options: int(noise(self._key("pick", move, 0), 0, options).argmax())

    def _key(self, purpose: str, move: int, draft: int) -> bytes:
        return hmac.digest(self.seed.encode(), f"{purpose}:{self.entry}:{move}:{draft}".encode(), "sha256")
