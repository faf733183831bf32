from functools import partial
from typing import TYPE_CHECKING, cast

from django.db import models

from treadle.accounts.models import User
from treadle.backends.engine.files import Weights
from treadle.backends.remote.endpoint import Endpoint, Protocol
from treadle.catalogue.keys import decrypt
from treadle.catalogue.spending import spending

if TYPE_CHECKING:
    from treadle.catalogue.handles import LanguageModel


class CatalogueModel(models.Model):
    """A model that people may use. Its weights never change, since stored prices depend on them."""

    class Kind(models.TextChoices):
        LANGUAGE = "language", "Language model"
        ENCODER = "encoder", "Sentence encoder"
        CLIP = "clip", "CLIP model"
        CHAT = "chat", "Chat endpoint"

    name = models.CharField(max_length=100, unique=True)
    kind = models.CharField(max_length=10, choices=Kind)
    source = models.CharField(max_length=500, blank=True)
    """A Hub name or a folder. For a remote model that can price text, it is where the tokenizer comes from."""
    revision = models.CharField(max_length=64, blank=True)
    fingerprint = models.CharField(max_length=64, blank=True, default="")
    """A hash of its files, if `source` is a folder."""
    load_failed = models.BooleanField(default=False)
    """Whether the admin's last try to load it failed."""
    is_default = models.BooleanField(default=False)
    retired = models.BooleanField(default=False)
    """No longer offered. What was made with it keeps working."""
    download = models.ForeignKey("jobs.Job", models.SET_NULL, null=True, related_name="+")

    # Only remote models have the rest.
    url = models.CharField(max_length=500, blank=True)
    protocol = models.CharField(max_length=10, blank=True)
    remote_name = models.CharField(max_length=200, blank=True)
    sealed_key = models.TextField(blank=True)
    window = models.IntegerField(default=0)
    stand_in = models.ForeignKey("self", models.PROTECT, null=True, related_name="+")
    """For an endpoint that only writes text, the local model that tokenises and prices that text."""
    input_price = models.FloatField(default=0)
    output_price = models.FloatField(default=0)
    """Dollars for a million tokens."""

    class Meta:
        ordering = ["-is_default", "id"]

    def __str__(self) -> str:
        return self.name

    @property
    def is_local(self) -> bool:
        """Whether Treadle's own engine runs it, and so controls its random choices."""
        return not self.url

    @property
    def estimates(self) -> bool:
        """Whether its prices are those of its stand-in."""
        return self.stand_in_id is not None

    @property
    def paid(self) -> bool:
        return bool(self.input_price or self.output_price)

    def cost(self, input_tokens: float, output_tokens: float) -> float:
        return (input_tokens * self.input_price + output_tokens * self.output_price) / 1e6

    @property
    def weights(self) -> Weights:
        return self.stand_in.weights if self.stand_in else Weights(self.source, self.revision, self.fingerprint)

    @property
    def endpoint(self) -> Endpoint:
        return Endpoint(cast(Protocol, self.protocol), self.url, self.remote_name, decrypt(self.sealed_key))

    def open(self, background: bool = False, user: User | None = None) -> "LanguageModel":
        """A handle to draw and score with.

        Work that nobody is waiting for should be in the `background`. A paid model draws at the expense of `user`.
        """
        from treadle.catalogue.handles import LanguageModel
        from treadle.catalogue.remote_handles import TextEndpointModel, TokenEndpointModel

        if self.is_local:
            return LanguageModel(self.weights, background, self.name)
        if not self.estimates:
            return TokenEndpointModel(self.weights, background, self.name, endpoint=self.endpoint, window=self.window)
        pay = partial(spending, self, user)
        return TextEndpointModel(
            self.weights, background, self.name, endpoint=self.endpoint, window=self.window, spending=pay
        )
