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
from treadle.shell.forms import posted


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": "What it is for"}


@never_cache
def account(request: Request) -> HttpResponse:
    form, secret = TokenForm(posted(request)), None
    if form.is_valid():
        form.instance.user = request.user
        form, secret = TokenForm(), form.instance.issue()
    tokens = request.user.tokens.order_by("-created_at")
    context = {"form": form, "secret": secret, "tokens": tokens, "quotas": quotas_of(request.user)}
    return render(request, "my_account/account.html", context)


@require_POST
def revoke_token(request: Request, token_id: UUID) -> HttpResponse:
    get_object_or_404(request.user.tokens, pk=token_id).delete()
    recheck_access(request.user)
    messages.success(request, "The token no longer works.")
    return redirect("account")
