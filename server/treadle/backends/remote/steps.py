from dataclasses import dataclass


@dataclass(frozen=True)
class Step:
    token: int
    logprobs: dict[int, float]
    """Under the model itself, for this token and the likeliest others."""
