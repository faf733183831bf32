from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    token: int
    logprobs: dict[int, float]
    """The model's raw log-probabilities of this token and of the likeliest others."""
