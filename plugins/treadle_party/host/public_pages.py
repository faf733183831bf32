"""Recaps are public to whoever has the link, so the admin can hide one. The home page lists none."""

from uuid import UUID

from treadle.sdk.demos import Exhibit, Showcase, showcases
from treadle.sdk.projects import Project
from treadle_party import access
from treadle_party.models import Party


def _exhibit(party: Party) -> Exhibit:
    title = f"The party of {party.started_at:%d %B %Y}"
    return Exhibit(party.pk, title, party.get_absolute_url(), party.room.project, note="a party's recap")


def _find(party_id: UUID) -> Exhibit | None:
    return _exhibit(party) if (party := access.recaps().filter(pk=party_id).first()) else None


def _in_project(project: Project) -> list[Exhibit]:
    return [_exhibit(party) for party in access.recaps().filter(room__project=project)]


recaps = showcases.offer(Showcase("party_id", _find, listed=list, in_project=_in_project))
