"""A player's pages: joining, the phone's screen, and keeping a seat as an account."""

import secrets

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse

from treadle.sdk.demos import person_of
from treadle.sdk.errors import Refused
from treadle.sdk.people import Admission, User, digest, public
from treadle.sdk.text import storable
from treadle_party.models import Seat
from treadle_party.science.nicknames import LONGEST
from treadle_party.seats import seats

COOKIE = "treadle_party"
COOKIE_SECONDS = 2 * 24 * 60 * 60


def _seat(request: HttpRequest) -> Seat | None:
    return seats.seat_on(digest(device)) if (device := request.COOKIES.get(COOKIE)) else None


@public
def join(request: HttpRequest) -> HttpResponse:
    """The cookie is set before the form is sent, so that a double tap takes one seat."""
    device, seat = request.COOKIES.get(COOKIE) or secrets.token_urlsafe(24), _seat(request)
    code, key, name = (storable(request.POST.get(each, request.GET.get(each, ""))) for each in ("code", "key", "name"))
    context = {"code": code[:20], "key": key[:20], "name": name[:100], "longest": LONGEST, "seat": seat}
    response: HttpResponse
    if request.method == "POST":
        try:
            seats.join(seats.find_room(request, code, key), digest(device), name, person_of(request))
            response = redirect("party:play")
        except Refused as refusal:
            context |= {"problem": refusal.message, "key": "" if refusal.status in (404, 429) else key}
            response = render(request, "party/join.html", context, status=refusal.status)
    elif seat and seat.room.code == code:
        response = redirect("party:play")
    else:
        response = render(request, "party/join.html", context)
    path, secure = reverse("party:join"), request.is_secure()
    response.set_cookie(COOKIE, device, COOKIE_SECONDS, path=path, secure=secure, httponly=True, samesite="Lax")
    return response


@public
def play(request: HttpRequest) -> HttpResponse:
    if not (seat := _seat(request)):
        return redirect("party:join")
    return render(request, "party/phone.html", {"seat": seat, "kept": seat.user and not seat.user.is_guest})


@public
def keep(request: HttpRequest) -> HttpResponse:
    """Gives the phone's seat to an account, new or old, which then lists its parties."""
    if not (seat := _seat(request)):
        return redirect("party:join")
    if (admission := Admission(request)).is_wanted():
        admission.admit(lambda user: _give(seat, user))
        return redirect("party:mine")
    return render(request, "party/keep.html", {"seat": seat, "form": admission.form})


def _give(seat: Seat, user: User) -> None:
    Seat.objects.filter(pk=seat.pk).update(user=user)
