"""The admin's list of people, and each person's page."""

from django.contrib import messages
from django.core.paginator import Paginator
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from treadle.accounts import invitations, password_reset
from treadle.accounts.authentication import Request, require_admin
from treadle.accounts.models import Policy, User
from treadle.addresses import shareable_url
from treadle.admin.people import listed_accounts
from treadle.analytics.quotas import quotas_of
from treadle.catalogue.spending import Allowance
from treadle.my_account.revocation import is_last_admin
from treadle.shell.forms import show_once
from treadle.text import storable

PER_PAGE = 50


def people(request: Request) -> HttpResponse:
    require_admin(request.user)
    search = storable(request.GET.get("search", "").strip())
    context = {
        "page": Paginator(listed_accounts().filter(username__icontains=search), PER_PAGE).get_page(
            request.GET.get("page")
        ),
        "search": search,
        "unused": invitations.unused().count(),
        "policy": Policy.current(),
        "sign_ups": Policy.SignUp.choices,
    }
    return render(request, "admin/people.html", context)


@never_cache
def person(request: Request, user_id: int) -> HttpResponse:
    user = person_for(request, user_id)
    context = {
        "person": user,
        "last_admin": is_last_admin(user),
        "quotas": quotas_of(user),
        "allowance": Allowance.objects.filter(user=user).first() or Allowance(cap=0),
        "policy": Policy.current(),
    }
    return render(request, "admin/person.html", context)


@require_POST
def reset_link(request: Request, user_id: int) -> HttpResponse:
    user = person_for(request, user_id)
    messages.info(request, f"{user} can set a password at this link, within a day.")
    show_once(request, "Link", shareable_url(request, password_reset.reset_link(user, request.user)))
    return redirect("person", user.pk)


def person_for(request: Request, user_id: int) -> User:
    require_admin(request.user)
    return get_object_or_404(listed_accounts(), pk=user_id)
