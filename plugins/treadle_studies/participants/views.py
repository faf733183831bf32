from uuid import UUID

from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render

from treadle.sdk.people import Admission, Request, limit_rate, public
from treadle_studies.access import seat_for
from treadle_studies.participants import seats
from treadle_studies.participants.work import work_of


def work(request: Request, study_id: UUID) -> HttpResponse:
    seat = seat_for(request.user, study_id)
    is_member = seat.study.project.memberships.filter(user=request.user).exists()
    return render(request, "studies/work.html", {"study_id": study_id, "work": work_of(seat), "is_member": is_member})


@public
def join(request: HttpRequest, secret: str) -> HttpResponse:
    limit_rate(request, "join link checks", 600)
    link, admission = seats.find_link(secret), Admission(request)
    if admission.is_wanted():
        return redirect(admission.admit(lambda user: seats.join(link.study, user, link.role, "agreed" in request.POST)))
    context = {"title": link.study.title, "consent": link.study.design.consent, "role": link.role}
    return render(request, "studies/join.html", context | {"form": admission.form})
