"""What plugins offer each other."""

from treadle.projects.registry import Offer, Registry
from treadle.scorers.offers import Pinnable, Scorer, ScorerLoader, ScorerVersion, scorer_loaders, scorers
from treadle.scorers.pins import find_scorer, pin_scorer, pinned_versions, require_unpinned, unpin_scorers

__all__ = [
    "Offer",
    "Pinnable",
    "Registry",
    "Scorer",
    "ScorerLoader",
    "ScorerVersion",
    "find_scorer",
    "pin_scorer",
    "pinned_versions",
    "require_unpinned",
    "scorer_loaders",
    "scorers",
    "unpin_scorers",
]
