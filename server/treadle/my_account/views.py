"""The account page."""

from uuid import UUID

from django import forms
from django.contrib import messages
from django.http import HttpResponse
from django.shortcuts import get_object_or_404, redirect, render
from django.views.decorators.cache import never_cache
from django.views.decorators.http import require_POST

from treadle.accounts.authentication import Request
from treadle.accounts.models import ApiToken
from treadle.analytics.quotas import quotas_of
from treadle.live.events import recheck_access
from treadle.my_account.revocation import is_last_admin
from treadle.shell.forms import posted, show_once


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": "What it is for"}


@never_cache
def account(request: Request) -> HttpResponse:
    form = TokenForm(posted(request))
    if form.is_valid():
        form.instance.user = request.user
        messages.success(request, "Copy your token now. It is not shown again.")
        show_once(request, "New token", form.instance.issue())
        return redirect("account")
    context = {
        "form": form,
        "tokens": request.user.tokens.order_by("-created_at"),
        "quotas": quotas_of(request.user),
        "last_admin": is_last_admin(request.user),
    }
    return render(request, "my_account/account.html", context)


@require_POST
def revoke_token(request: Request, token_id: UUID) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token_id).delete()
    recheck_access(request.user)
    messages.success(request, "The token no longer works.")
    return redirect("account")
