"""The label of a path: how much curation it holds, step by step."""

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass

from treadle_curation.science.bits import choosing, writing


@dataclass(frozen=True)
class Sample:
    """A draft that was shown at some place."""

    fingerprint: str
    approved: bool
    """It was continued, or marked satisfactory."""
    among: Sequence[str] = ()
    """If the server picked it, the fingerprints of the drafts that were acceptable."""


@dataclass(frozen=True)
class Choice:
    offered: int = 1
    accepted: int = 1
    satisfactory: int = 1
    enforced: bool = False

    @classmethod
    def among(cls, samples: Sequence[Sample], taken: str, typed: bool = False) -> "Choice":
        """Taking the option with the fingerprint `taken`. Typed text is one more option beside the samples."""
        copies = [sample for sample in samples if sample.fingerprint == taken]
        accepted = {taken} | {each for sample in copies if not typed for each in sample.among}
        liked = accepted | {sample.fingerprint for sample in samples if sample.approved}
        own = int(typed or not copies)

        def count(fingerprints: set[str]) -> int:
            return sum(sample.fingerprint in fingerprints for sample in samples) + own

        return cls(len(samples) + own, count(accepted), count(liked), len(accepted) > 1)

    @property
    def selection_bits(self) -> float:
        return choosing(self.offered, self.accepted)

    @property
    def satisficing_bits(self) -> float:
        return choosing(self.offered, self.satisfactory)


@dataclass(frozen=True)
class Label:
    tokens: int
    selection_bits: float
    satisficing_bits: float
    intervention_bits: float
    total_bits: float
    magnification: float | None
    """None where 2^total is too large for a float."""
    pressure: float | None
    """Bits per token. None while there are no tokens."""
    interval: float | None
    """Tokens per bit. None while there are no bits."""


def label(choices: Sequence[Choice], unpaid: Sequence[float], tokens: int) -> Label:
    """From the choices along a path, the unpaid surprisal of its stretches, and its tokens after the prompt."""
    selection = math.fsum(choice.selection_bits for choice in choices)
    intervention = writing(unpaid)
    total = selection + intervention
    return Label(
        tokens=tokens,
        selection_bits=selection,
        satisficing_bits=math.fsum(choice.satisficing_bits for choice in choices),
        intervention_bits=intervention,
        total_bits=total,
        magnification=2**total if total < sys.float_info.max_exp else None,
        pressure=total / tokens if tokens else None,
        interval=tokens / total if total > 1e-9 else None,
    )
