from typing import Any

from django import forms
from django.contrib.auth import login
from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest

from treadle.accounts.models import ApiToken, User
from treadle.shell.forms import posted


class SignUpForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "What others will see. Letters, digits and . _ - only."}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        self.fields["password1"].help_text = "At least 8 characters, and not a common one."
        self.fields["password2"].label = "Password again"
        self.fields["password2"].help_text = ""


def joining_form(request: HttpRequest) -> SignUpForm:
    """A guest's names their own account, so that they keep their work."""
    guest = getattr(request, "guest", None)  # On a public page a guest's `request.user` is a stranger.
    return SignUpForm(posted(request), instance=guest, initial={"username": ""})


def sign_in(request: HttpRequest, user: User) -> None:
    login(request, user, backend="allauth.account.auth_backends.AuthenticationBackend")


class TokenForm(forms.ModelForm[ApiToken]):
    class Meta:
        model = ApiToken
        fields = ["name"]
        labels = {"name": "What it is for"}
