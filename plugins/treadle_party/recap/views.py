from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from treadle.sdk.links import shareable_url
from treadle.sdk.people import Request, public
from treadle_party.access import recap_for, recaps
from treadle_party.recap.recaps import recap_of


@public
def recap(request: HttpRequest, party_id: UUID) -> HttpResponse:
    party = recap_for(party_id)
    context = {"party": party, "recap": recap_of(party), "link": shareable_url(request, party.get_absolute_url())}
    return render(request, "party/recap.html", context)


def mine(request: Request) -> HttpResponse:
    parties = recaps().filter(room__seats__user=request.user, room__seats__removed=False).order_by("-started_at")
    return render(request, "party/mine.html", {"parties": parties})
