"""Links that let people join a competition."""

from django.db import transaction
from django.urls import reverse

from treadle.sdk.errors import Refused
from treadle.sdk.people import User, digest
from treadle_competitions.access import PLUGIN, require_live
from treadle_competitions.models import Competition, JoinLink, Team
from treadle_competitions.organise.audit_log import note


@transaction.atomic
def make_link(competition: Competition, user: User, role: str, team: Team | None = None) -> str:
    """The path of a new link, which works for any number of people until it is revoked."""
    secret = JoinLink(competition=competition, role=role, team=team).issue()
    note(competition, user, f"Made a link to join {team.name if team else f'as a {role}'}.")
    return reverse("competitions:join", args=[secret])


@transaction.atomic
def revoke_links(competition: Competition, user: User) -> None:
    competition.links.all().delete()
    note(competition, user, "Revoked every join link.")


def find_link(secret: str) -> JoinLink:
    link = JoinLink.objects.select_related("competition__project", "team").filter(digest=digest(secret)).first()
    if not link or not link.competition.project.uses(PLUGIN):
        raise Refused("This link has been revoked, or was never made. Ask the organiser for a new one.", 404)
    require_live(link.competition.project)
    return link
