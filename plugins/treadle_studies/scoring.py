"""Scorers, as the taste of a bot and the judge of a standard."""

from collections.abc import Callable, Sequence

from treadle.sdk.catalogue import fetch_model
from treadle.sdk.errors import Refused
from treadle.sdk.projects import Project
from treadle.sdk.registries import Scorer, find_scorer
from treadle_competitions.sdk.scorers import Likelihood
from treadle_studies.designs import Scoring
from treadle_studies.science.bots import Taste


def scorer_of(project: Project, scoring: Scoring) -> Scorer:
    scorer = find_scorer(project, scoring.scorer)
    if scorer.needs_target and not scoring.target.strip():
        raise Refused(f"“{scorer.title}” needs a target text.")
    return scorer


def fetch_scorer(scorer: Scorer, report: Callable[[float | None, str], None]) -> None:
    if isinstance(scorer, Likelihood):
        fetch_model(scorer.model, report)


def taste_of(scorer: Scorer, prompt: str, target: str) -> Taste:
    def taste(so_far: str, drafts: Sequence[str]) -> list[float]:
        if isinstance(scorer, Likelihood):  # What the drafts share would only be read again for each.
            return scorer.score(drafts, prompt + so_far)
        return scorer.score([so_far + draft for draft in drafts], prompt, target)

    return taste
