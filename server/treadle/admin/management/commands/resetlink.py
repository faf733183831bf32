from argparse import ArgumentParser
from typing import Any

from django.core.management.base import BaseCommand

from treadle.accounts.models import User
from treadle.accounts.password_reset import reset_link
from treadle.errors import Refused
from treadle.operations.address import last_address
from treadle.operations.secret_key import check_secret_key


class Command(BaseCommand):
    help = "Print a one-time link with which someone sets a new password."

    def add_arguments(self, parser: ArgumentParser) -> None:
        parser.add_argument("name")

    def handle(self, *args: Any, name: str, **options: Any) -> None:
        check_secret_key()  # A link signed with another key would never open.
        address = last_address()
        user = User.objects.filter(username__iexact=name).first()
        if user is None:
            raise Refused(f"Nobody is called {name!r}.")
        self.stdout.write(address + reset_link(user, by=None))
