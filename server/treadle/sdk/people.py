"""Users, access for strangers, rate limits and join links."""

from treadle.accounts.authentication import ANYONE, Request, public
from treadle.accounts.limits import limit_failures, limit_rate
from treadle.accounts.models import Secret, User, Visitor, digest
from treadle.registration.admission import Admission

__all__ = [
    "ANYONE",
    "Admission",
    "Request",
    "Secret",
    "User",
    "Visitor",
    "digest",
    "limit_failures",
    "limit_rate",
    "public",
]
