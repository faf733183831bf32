"""Public competitions, for the home page and for reports."""

from uuid import UUID

from django.http import Http404

from treadle.sdk.demos import Exhibit, Showcase, showcases
from treadle.sdk.live import recheck_access
from treadle.sdk.people import Visitor
from treadle.sdk.projects import Project
from treadle_competitions.access import PLUGIN, competition_for, public_competitions
from treadle_competitions.models import Competition, Round
from treadle_competitions.organise.audit_log import note

NOTES = ["open for teams", "teams are writing", "being judged", "between rounds", "finished"]


def _note(competition: Competition) -> str:
    phases = {each.phase for each in competition.rounds.all()}
    holds = [
        phases == {Round.Phase.REGISTRATION},
        Round.Phase.WRITING in phases,
        Round.Phase.CLOSING in phases or Round.Phase.JUDGING in phases,
        Round.Phase.REGISTRATION in phases,
        True,
    ]
    return NOTES[holds.index(True)]


def _exhibit(competition: Competition) -> Exhibit:
    url = competition.get_absolute_url()
    return Exhibit(competition.pk, competition.title, url, competition.project, _note(competition))


def _find(competition_id: UUID) -> Exhibit | None:
    found = Competition.objects.select_related("project").filter(pk=competition_id, public=True).first()
    return _exhibit(found) if found and found.project.uses(PLUGIN) else None


def _listed() -> list[Exhibit]:
    """The public competitions, with those that can still be joined first."""
    return [_exhibit(each) for each in sorted(public_competitions(), key=lambda each: NOTES.index(_note(each)))]


def _in_project(project: Project) -> list[Exhibit]:
    public = (
        Competition.objects.filter(project=project, public=True).select_related("project").prefetch_related("rounds")
    )
    return [_exhibit(each) for each in public.order_by("-created_at")]


def _admits(user: Visitor, competition_id: UUID) -> bool:
    try:
        competition = competition_for(user, competition_id)
    except Http404:
        return False
    return bool(competition.seat or competition.in_project)


def _withdraw(competition_id: UUID) -> None:
    Competition.objects.filter(pk=competition_id).update(public=False)
    note(Competition.objects.get(pk=competition_id), None, "The admin hid the competition from the public.")
    recheck_access()


competitions = showcases.offer(
    Showcase("competition_id", _find, _listed, "Competitions", _admits, _withdraw, in_project=_in_project)
)
