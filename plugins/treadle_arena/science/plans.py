"""A tournament's settings."""

from pydantic import BaseModel, Field

from treadle_arena.science.imitator_updates import Revising
from treadle_arena.science.prompts import Rules

MOST_AGENTS = 12
MOST_TRIALS = 50_000


class Loop(BaseModel, frozen=True, extra="forbid"):
    rounds: int = Field(default=4, ge=2, le=20)
    trials: int = Field(default=48, ge=4, le=1000, description="Fresh trials in each round.")
    revises: Revising = "examples"


class Caps(BaseModel, frozen=True):
    max_trials: int = Field(default=200, ge=1, le=5000, description="For each ordered pair.")
    max_tokens: int | None = Field(default=None, ge=1, description="Read and written, in the whole tournament.")
    max_cost: float | None = Field(default=None, gt=0, le=1e6, description="Dollars, in the whole tournament.")


class Plan(Rules, Caps, frozen=True, extra="forbid"):
    epsilon: float = Field(default=0.1, ge=0.01, le=0.45)
    alpha: float = Field(default=0.05, ge=1e-6, le=0.25, description="Divided among the ordered pairs.")
    concurrency: int | None = Field(default=None, ge=1, le=64, description="Trials at once: 48, or 8 with an endpoint.")
    play_all: bool = Field(default=False, description="Go on past a pair's decision, so that its rates are unbiased.")
    loop: Loop | None = Field(
        default=None, description="For a closed loop, in which the first agent imitates the second."
    )

    def fixed_trials(self, control: bool) -> int | None:
        """How many trials a pair plays regardless of the results.

        None if the pair stops once it is decided, as the control's pairs always do.
        """
        if control:
            return None
        return self.loop.trials if self.loop else self.max_trials if self.play_all else None
