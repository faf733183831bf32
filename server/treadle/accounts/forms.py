from typing import Any

from allauth.account.forms import ChangePasswordForm, LoginForm
from django import forms
from django.contrib.auth import login
from django.contrib.auth.forms import BaseUserCreationForm, SetPasswordForm
from django.http import HttpRequest

from treadle.accounts.models import ApiToken, User
from treadle.shell.forms import posted

_NEW = "At least 8 characters, and not a common one."


def _reword(form: forms.BaseForm, **words: tuple[str, str]) -> None:
    """Give the fields of a library's form our labels and hints."""
    for name, (label, hint) in words.items():
        field = form.fields[name]
        field.label, field.help_text = label, hint
        field.widget.attrs.pop("placeholder", None)


class SignInForm(LoginForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        _reword(self, login=("Name", ""), password=("Password", ""))
        self.fields["login"].widget.attrs |= {"autofocus": True, "autocapitalize": "none"}


class PasswordChangeForm(ChangePasswordForm):  # type: ignore[misc]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        _reword(self, oldpassword=("Current password", ""), password1=("New password", _NEW))
        _reword(self, password2=("New password again", ""))


class PasswordResetForm(SetPasswordForm):  # type: ignore[type-arg]
    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        _reword(self, new_password1=("New password", _NEW), new_password2=("New password again", ""))


class SignUpForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": "What others will see. Letters, digits and . _ - only."}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        _reword(self, password1=("Password", _NEW), password2=("Password again", ""))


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
