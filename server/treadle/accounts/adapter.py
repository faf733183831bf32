from typing import Any

from allauth.account.adapter import DefaultAccountAdapter
from django.http import HttpRequest


class Adapter(DefaultAccountAdapter):  # type: ignore[misc]
    error_messages = DefaultAccountAdapter.error_messages | {
        "username_password_mismatch": "That name or password is not correct.",
        "too_many_login_attempts": "Too many tries. Wait five minutes, then sign in again.",
    }

    def is_open_for_signup(self, request: HttpRequest) -> bool:
        return False

    def add_message(
        self, request: HttpRequest, level: int, message_template: str = "", *args: Any, **more: Any
    ) -> None:
        """Drops allauth's “signed in” and “signed out” messages, since the page already shows that."""
        if "logged_" not in message_template:
            super().add_message(request, level, message_template, *args, **more)
