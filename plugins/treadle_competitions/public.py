"""Public competitions, for the home page and for reports."""

from uuid import UUID

from django.http import Http404

from treadle.sdk.demos import Exhibit, Showcase, showcases
from treadle.sdk.live import recheck_access
from treadle.sdk.people import Visitor
from treadle_competitions.access import PLUGIN, competition_for, public_competitions
from treadle_competitions.models import Competition, Round
from treadle_competitions.notices import note

NOTES = {
    Round.Phase.REGISTRATION: "open for teams",
    Round.Phase.WRITING: "teams are writing",
    Round.Phase.CLOSING: "being judged",
    Round.Phase.JUDGING: "being judged",
    Round.Phase.RESULTS: "finished",
}


def _phase(competition: Competition) -> Round.Phase:
    phases = (Round.Phase(each.phase) for each in competition.rounds.all())
    return next((phase for phase in phases if phase != Round.Phase.RESULTS), Round.Phase.RESULTS)


def _exhibit(competition: Competition) -> Exhibit:
    url = competition.get_absolute_url()
    return Exhibit(competition.pk, competition.title, url, competition.project, NOTES[_phase(competition)])


def _find(competition_id: UUID) -> Exhibit | None:
    found = Competition.objects.select_related("project").filter(pk=competition_id, public=True).first()
    return _exhibit(found) if found and found.project.uses(PLUGIN) else None


def _listed() -> list[Exhibit]:
    """Those that can still be joined come first."""
    order = list(NOTES)
    return [_exhibit(each) for each in sorted(public_competitions(), key=lambda each: order.index(_phase(each)))]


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


competitions = showcases.offer(Showcase("competition_id", _find, _listed, "Competitions", _admits, _withdraw))
