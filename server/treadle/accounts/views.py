"""Joining, and one's own account."""

from uuid import UUID

from django.contrib import messages
from django.http import HttpRequest, HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from treadle.accounts import invitations
from treadle.accounts.audit import audit
from treadle.accounts.authentication import Request, public
from treadle.accounts.forms import TokenForm, joining_form, sign_in
from treadle.accounts.limits import limit_rate
from treadle.accounts.models import Policy, User
from treadle.accounts.standing import make_member
from treadle.analytics.quotas import quotas_of
from treadle.errors import Refused
from treadle.live.events import recheck_access
from treadle.shell.forms import posted

SIGN_UPS_AN_HOUR = 30


@public
def join(request: HttpRequest, secret: str) -> HttpResponse:
    limit_rate(request, "invitation checks", 120)
    invitation = invitations.find(secret)
    known = request.user if isinstance(request.user, User) else None
    form = joining_form(request)
    if request.method == "POST" and (known or form.is_valid()):
        user = known or form.save(commit=False)
        invitations.accept(invitation, user)
        sign_in(request, user)
        return redirect(invitation.project or "home")
    return render(request, "accounts/join.html", {"form": form, "invitation": invitation, "known": known})


@public
def sign_up(request: HttpRequest) -> HttpResponse:
    if Policy.current().sign_up != Policy.SignUp.OPEN:
        raise Refused("Joining here takes an invitation link. Ask the admin for one.", 404)
    if request.user.is_authenticated:
        return redirect("home")
    form = joining_form(request)
    if form.is_valid():
        limit_rate(request, "new accounts", SIGN_UPS_AN_HOUR, 3600)
        make_member(user := form.save(commit=False))
        audit(user, "signed up")
        sign_in(request, user)
        return redirect("home")
    return render(request, "accounts/sign_up.html", {"form": form})


@never_cache
def account(request: Request) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        form.instance.user = request.user
        form, secret = TokenForm(), form.instance.issue()
    tokens = request.user.tokens.order_by("-created_at")
    context = {"form": form, "secret": secret, "tokens": tokens, "quotas": quotas_of(request.user)}
    return render(request, "accounts/account.html", context)


@require_POST
def revoke_token(request: Request, token_id: UUID) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token_id).delete()
    recheck_access(request.user)
    messages.success(request, "The token no longer works.")
    return redirect("account")
