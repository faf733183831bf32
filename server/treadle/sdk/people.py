"""Who is asking."""

from treadle.accounts.authentication import ANYONE, Request, public
from treadle.accounts.forms import SignUpForm, sign_in
from treadle.accounts.limits import limit_rate
from treadle.accounts.models import Secret, User, Visitor, digest

__all__ = ["ANYONE", "Request", "Secret", "SignUpForm", "User", "Visitor", "digest", "limit_rate", "public", "sign_in"]
