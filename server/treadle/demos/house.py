"""The house project, which holds what all visitors share, and the bots that own such things."""

import secrets

from django.db import transaction

from treadle.accounts.models import User
from treadle.demos.models import DemoPolicy
from treadle.plugins.discovery import installed
from treadle.projects.models import Project


@transaction.atomic
def house() -> Project:
    """The house project, with every installed plugin switched on."""
    policy = DemoPolicy.objects.select_for_update().get(pk=DemoPolicy.current().pk)
    if policy.house is None:
        policy.house = Project.objects.create(name="The demos")
        policy.save(update_fields=["house"])
    if policy.house.plugins != list(installed()):
        policy.house.plugins = list(installed())
        policy.house.save(update_fields=["plugins"])
    return policy.house


@transaction.atomic
def bot(name: str = "treadle") -> User:
    """The bot with this name, made on first use. It cannot sign in. If a person has its name, it gets a suffix."""
    DemoPolicy.objects.select_for_update().get(pk=DemoPolicy.current().pk)
    name = f"{name}-bot"
    if known := User.objects.filter(kind=User.Kind.BOT, username__startswith=name).first():
        return known
    taken = User.objects.filter(username__iexact=name).exists()
    user = User(username=f"{name}-{secrets.token_hex(3)}" if taken else name, kind=User.Kind.BOT)
    user.set_unusable_password()
    user.save()
    return user
