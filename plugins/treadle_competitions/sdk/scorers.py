"""Automatic judges."""

from treadle_competitions.host.scorers import Likelihood, find_scorer

__all__ = ["Likelihood", "find_scorer"]
