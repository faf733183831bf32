"""The admin's pages of people."""

from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from treadle.accounts import invitations
from treadle.accounts.authentication import Request, require_admin
from treadle.accounts.models import Policy, User
from treadle.addresses import shareable_url
from treadle.admin.people import everyone
from treadle.analytics.quotas import quotas_of
from treadle.text import storable

PER_PAGE = 50


def people(request: Request) -> HttpResponse:
    require_admin(request.user)
    search = storable(request.GET.get("search", "").strip())
    context = {
        "page": Paginator(everyone().filter(username__icontains=search), PER_PAGE).get_page(request.GET.get("page")),
        "search": search,
        "unused": invitations.unused().count(),
        "policy": Policy.current(),
        "sign_ups": Policy.SignUp.choices,
    }
    return render(request, "admin/people.html", context)


def person(request: Request, user_id: int) -> HttpResponse:
    return _page(request, person_for(request, user_id))


@never_cache
@require_POST
def reset_link(request: Request, user_id: int) -> HttpResponse:
    user = person_for(request, user_id)
    return _page(request, user, shareable_url(request, invitations.reset_link(user, request.user)))


def person_for(request: Request, user_id: int) -> User:
    require_admin(request.user)
    return get_object_or_404(everyone(), pk=user_id)


def _page(request: Request, user: User, link: str = "") -> HttpResponse:
    context = {"person": user, "link": link, "quotas": quotas_of(user), "policy": Policy.current()}
    return render(request, "admin/person.html", context)
