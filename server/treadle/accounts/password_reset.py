"""One-time links with which someone sets a new password."""

from django.contrib.auth.tokens import PasswordResetTokenGenerator
from django.contrib.auth.views import PasswordResetConfirmView
from django.urls import reverse, reverse_lazy
from django.utils.http import urlsafe_base64_encode

from treadle.accounts.audit import audit
from treadle.accounts.forms import PasswordResetForm
from treadle.accounts.models import User
from treadle.errors import Refused


class _Tokens(PasswordResetTokenGenerator):
    def _make_hash_value(self, user: User, timestamp: int) -> str:
        """The value that a reset link signs. It changes when the person is suspended, which ends their links."""
        return super()._make_hash_value(user, timestamp) + str(user.revocations or "")


reset_page = PasswordResetConfirmView.as_view(
    form_class=PasswordResetForm,
    token_generator=_Tokens(),
    template_name="accounts/reset.html",
    success_url=reverse_lazy("home"),
    post_reset_login=True,
)


def reset_link(user: User, by: User | None) -> str:
    """The link's path."""
    if not user.is_active:
        raise Refused(f"{user} is suspended. Restore the account first.", 409)
    audit(by, f"made a password reset link for {user}")
    return reverse("reset", args=[urlsafe_base64_encode(str(user.pk).encode()), _Tokens().make_token(user)])
