"""Who is asking."""

from treadle.accounts.authentication import ANYONE, Request, limit_rate, public
from treadle.accounts.forms import SignUpForm, sign_in
from treadle.accounts.models import Secret, User, Visitor, digest

__all__ = ["ANYONE", "Request", "Secret", "SignUpForm", "User", "Visitor", "digest", "limit_rate", "public", "sign_in"]
