"""Whether visitors can try the demos."""

from treadle.demos.models import DemoPolicy
from treadle.errors import Refused

SWITCHED_OFF = "The admin has switched the demos off."


def demos_are_on() -> bool:
    return DemoPolicy.current().enabled


def require_demos() -> None:
    if not demos_are_on():
        raise Refused(SWITCHED_OFF, 403)
