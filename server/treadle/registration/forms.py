from typing import Any

from django.contrib.auth.forms import BaseUserCreationForm
from django.http import HttpRequest

from treadle.accounts.forms import PASSWORD_HINT, relabel
from treadle.accounts.models import User
from treadle.shell.forms import posted

NAME_RULE = "Use only letters, digits and . _ - + @, with no spaces."


class SignUpForm(BaseUserCreationForm[User]):
    class Meta:
        model = User
        fields = ["username"]
        help_texts = {"username": f"What others will see. {NAME_RULE}"}
        error_messages = {"username": {"invalid": NAME_RULE, "unique": "That name is taken."}}

    def __init__(self, *args: Any, **options: Any) -> None:
        super().__init__(*args, **options)
        relabel(self, password1=("Password", PASSWORD_HINT), password2=("Password again", ""))


def joining_form(request: HttpRequest) -> SignUpForm:
    """For a guest, the form edits the guest's own row, so that they keep their work."""
    guest = getattr(request, "guest", None)  # On a public page a guest's `request.user` is a stranger.
    return SignUpForm(posted(request), instance=guest, initial={"username": ""})
