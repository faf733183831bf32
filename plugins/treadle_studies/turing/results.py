"""What a Turing study has found so far: in its tournament, and in the games that people judged."""

from dataclasses import dataclass

from django.db.models import QuerySet, Sum
from django.template.defaultfilters import pluralize

from treadle_arena import sdk as arena
from treadle_arena.sdk import Game, Share, Standing, results_of
from treadle_studies.models import Study


@dataclass(frozen=True)
class FoolingRate:
    judge: str
    """The judge's name, with any settings that set its trials apart."""
    drafts: int
    bits_per_token: float
    """The bits per token that were really spent, over all its replies."""
    fooled: Share
    verdict: str


def may_judge(study: Study, user_id: int | None) -> bool:
    """Whether someone's verdicts count. A curator's do not, since they would know their own words."""
    return study.imitation.curator == "bot" or user_id != study.created_by_id


def games_of(study: Study) -> QuerySet[Game]:
    """The project's games that can count for the study, including those against the control."""
    games = arena.begun_in(study.project).exclude(mode=Game.Mode.IMITATE)
    return games if may_judge(study, study.created_by_id) else games.exclude(judge=study.created_by_id)


def fooling_rates(study: Study) -> list[FoolingRate]:
    """A rate for each judge and each rung that it has faced, with the tournament's judge first."""
    assert study.tournament
    spent = study.rungs.annotate(bits=Sum("replies__bits"), tokens=Sum("replies__tokens"))
    rungs = {rung.version_id: (rung.drafts, rung.bits / rung.tokens) for rung in spent if rung.tokens}

    def found(judge: str, version: int | None, fooled: Share, standing: Standing) -> list[FoolingRate]:
        verdict = "provisional" if standing.provisional else standing.verdict
        return [FoolingRate(judge, *rungs[version], fooled, verdict)] if version in rungs and fooled.trials else []

    by_model, by_people = [], []
    for cell in results_of(study.tournament).pairs:
        by_model += found(study.imitation.judge, cell.imitator, cell.fooled, cell.standing)
    for claim in arena.claims(games_of(study)):
        setting = f"{claim.turns} turn{pluralize(claim.turns)}, prompts v{claim.prompts}"
        by_people += found(f"People, against {claim.target} ({setting})", claim.version, claim.fooled, claim.standing)
    return by_model + sorted(by_people, key=lambda each: (each.judge, each.drafts))
