import hashlib
import secrets
import uuid
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any, ClassVar, Self

from django.contrib.auth.base_user import AbstractBaseUser, BaseUserManager
from django.contrib.auth.models import AnonymousUser
from django.contrib.auth.validators import UnicodeUsernameValidator
from django.core.cache import cache
from django.db import models, transaction
from django.db.models.functions import Lower

from treadle.revisions import revision_of


class User(AbstractBaseUser):
    class Kind(models.TextChoices):
        MEMBER = "member"
        PLAYER = "player"
        """Joined through a plugin's link, such as a competition's, and cannot make projects."""
        GUEST = "guest"
        """Is trying the demos, and has no password."""
        BOT = "bot"

    username = models.CharField("name", max_length=40, unique=True, validators=[UnicodeUsernameValidator()])
    kind = models.CharField(max_length=10, choices=Kind, default=Kind.MEMBER)
    is_admin = models.BooleanField(default=False)
    is_active = models.BooleanField(default=True)
    was_guest = models.BooleanField(default=False)
    """Began as a guest, and then joined."""
    joined_at = models.DateTimeField(auto_now_add=True)
    revocations = models.IntegerField(default=0)
    """Adding 1 to it ends all of their sessions and reset links."""
    deleted_at = models.DateTimeField(null=True)
    daily_tokens = models.IntegerField(null=True)
    daily_minutes = models.IntegerField(null=True)
    """This person's quotas. Null means the default in `Policy`."""

    objects: ClassVar[BaseUserManager[Self]] = BaseUserManager()
    USERNAME_FIELD = "username"

    class Meta:
        constraints = [
            models.UniqueConstraint(Lower("username"), name="one_name", violation_error_message="That name is taken.")
        ]

    def get_session_auth_hash(self) -> str:
        return super().get_session_auth_hash() + str(self.revocations or "")

    @property
    def quota_revision(self) -> str:
        return revision_of(self.daily_tokens, self.daily_minutes)

    @property
    def is_guest(self) -> bool:
        return self.kind == User.Kind.GUEST

    @property
    def is_bot(self) -> bool:
        return self.kind == User.Kind.BOT


Visitor = User | AnonymousUser


def digest(secret: str) -> str:
    return hashlib.sha256(secret.encode(errors="replace")).hexdigest()


class Secret(models.Model):
    """The base of links and tokens that hold a random secret. Only its hash is stored."""

    id = models.UUIDField(primary_key=True, default=uuid.uuid4)
    digest = models.CharField(max_length=64, unique=True)
    created_at = models.DateTimeField(auto_now_add=True)

    class Meta:
        abstract = True

    def issue(self) -> str:
        """Save the row with a new secret, and return the secret. It cannot be read again."""
        secret = secrets.token_urlsafe(24)
        self.digest = digest(secret)
        self.save()
        return secret


class Invitation(Secret):
    """A one-time link. It creates an account, adds someone to a project, or both."""

    created_by = models.ForeignKey(User, models.CASCADE, null=True, related_name="+")
    project = models.ForeignKey("projects.Project", models.CASCADE, null=True, related_name="invitations")
    role = models.CharField(max_length=10, blank=True)
    makes_admin = models.BooleanField(default=False)
    expires_at = models.DateTimeField()


class ApiToken(Secret):
    user = models.ForeignKey(User, models.CASCADE, related_name="tokens")
    name = models.CharField(max_length=60)


class AuditEntry(models.Model):
    """A line of the admin's audit log."""

    user = models.ForeignKey(User, models.SET_NULL, null=True, related_name="+")
    text = models.TextField()
    at = models.DateTimeField(auto_now_add=True)


class Policy(models.Model):
    """The admin's settings for the whole install. The table has one row."""

    class SignUp(models.TextChoices):
        ADMIN = "admin", "Only people whom an admin invites"
        INVITED = "invited", "People whom an admin or a project's owner invites"
        OPEN = "open", "Anyone"

    CACHE_KEY, CACHE_SECONDS = "policy", 600

    sign_up = models.CharField(max_length=10, choices=SignUp, default=SignUp.INVITED)
    daily_tokens = models.IntegerField(null=True)
    daily_minutes = models.IntegerField(null=True)
    """The default quotas for each person. Null means no limit."""
    plugins_off = models.JSONField(default=list)

    @property
    def revision(self) -> str:
        return revision_of(self.sign_up, self.daily_tokens, self.daily_minutes)

    def lets_invite(self, user: User) -> bool:
        """Whether an invitation by `user` may create an account."""
        return user.is_admin or self.sign_up != Policy.SignUp.ADMIN

    @classmethod
    def current(cls) -> "Policy":
        return cls(**cache.get_or_set(cls.CACHE_KEY, cls._stored, cls.CACHE_SECONDS) or {})

    @classmethod
    @contextmanager
    def changing(cls) -> Iterator["Policy"]:
        with transaction.atomic():
            policy = cls.objects.select_for_update().get_or_create(pk=1)[0]
            yield policy
            policy.save()
            # The cache is overwritten. If it were deleted, a slow reader could refill it with the old values.
            transaction.on_commit(lambda: cache.set(cls.CACHE_KEY, cls._stored(), cls.CACHE_SECONDS))

    @classmethod
    def _stored(cls) -> dict[str, Any]:
        return dict(cls.objects.values().first() or {})
