"""Starting a demo."""

from django.contrib.auth.models import AnonymousUser
from django.http import HttpRequest

from treadle.accounts.authentication import sign_in
from treadle.analytics.usage import record_usage
from treadle.demos import guests, hourly_credits
from treadle.demos.availability import open_demos, require_demos
from treadle.demos.declarations import Demo
from treadle.demos.preparation import start_preparing
from treadle.demos.visits import Visit
from treadle.errors import Refused
from treadle.text import checked

LONGEST_TEXT = 400
NEW_GUEST_COST = 5


def start_demo(request: HttpRequest, plugin: str, demo: Demo, text: str) -> str:
    """Start a demo and return its path. A stranger is signed in as a new guest."""
    require_demos()
    if plugin not in [each.name for each, _ in open_demos(AnonymousUser())]:
        raise Refused("The admin has closed this demo. The others are on the home page.", 403)
    if len(checked(text)) > LONGEST_TEXT:
        raise Refused(f"A demo starts from at most {LONGEST_TEXT} characters. Go back and shorten the text.")
    if (user := guests.person_of(request)) is None:
        hourly_credits.spend(request, None, NEW_GUEST_COST)
        sign_in(request, user := guests.create())
    visit = Visit(request, user, plugin)
    visit.spend(1)
    guests.touch(user)
    path = demo.start(visit, text)
    record_usage(user, plugin, "demo")
    start_preparing()
    return path
