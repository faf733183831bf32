"""What a plugin offers to visitors with no account. docs/demos.md is the guide."""

from treadle.demos.guests import person_of
from treadle.demos.offers import (
    Allow,
    DefaultModel,
    Demo,
    Exhibit,
    Publishable,
    Sample,
    Showcase,
    demos,
    publishables,
    samples,
    showcases,
)
from treadle.demos.publishing import publish
from treadle.demos.samples import Studio
from treadle.demos.visits import Visit, demos_are_on

__all__ = [
    "Allow",
    "DefaultModel",
    "Demo",
    "Exhibit",
    "Publishable",
    "Sample",
    "Showcase",
    "Studio",
    "Visit",
    "demos",
    "demos_are_on",
    "person_of",
    "publish",
    "publishables",
    "samples",
    "showcases",
]
