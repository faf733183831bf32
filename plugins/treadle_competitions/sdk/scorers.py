"""The automatic judge that other plugins use by default."""

from treadle_competitions.host.scorers import Likelihood

__all__ = ["Likelihood"]
