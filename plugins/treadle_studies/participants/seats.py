"""Inviting people to a study, and assigning their pieces."""

import secrets

from django.db import transaction
from django.urls import reverse

from treadle.sdk.errors import Refused
from treadle.sdk.people import User, digest
from treadle_studies.access import PLUGIN, require_open
from treadle_studies.manage.locks import locked
from treadle_studies.models import Attempt, Link, Role, Seat, Study
from treadle_studies.participants import attempts
from treadle_studies.science.orders import gets_tool, schedule

MOST_SEATS = 500


def make_link(study: Study, role: Role) -> str:
    """The path of a new link, which works for any number of people until it is revoked."""
    with locked(study):
        _require_role(study, role)
        return reverse("studies:join", args=[Link(study=study, role=role).issue()])


def find_link(secret: str) -> Link:
    link = Link.objects.select_related("study__project").filter(digest=digest(secret)).first()
    if not link or not link.study.project.uses(PLUGIN):
        raise Refused("This link has been revoked, or its study has closed. Ask whoever sent it.", 404)
    require_open(link.study)
    return link


def join(study: Study, user: User, role: str, agreed: bool) -> Seat:
    """Give someone a seat, unless they have one. Nobody has two roles, so nobody rates their own piece."""
    with locked(study):
        if seat := study.seats.filter(user=user).first():
            return seat
        _require_role(study, role)
        if study.design.consent and not agreed:
            raise Refused("To take part, agree to the study’s consent text.")
        if study.seats.count() >= MOST_SEATS:
            raise Refused(f"This study is full: it has {MOST_SEATS} people.", 409)
        number, design, curates = study.seats.filter(role=role).count(), study.design, role == Role.CURATOR
        has_tool = curates and bool(design.tool) and gets_tool(study.secret, number)
        seat = study.seats.create(user=user, role=role, pseudonym=secrets.token_hex(4), has_tool=has_tool)
        subjects = list(study.subjects.all())
        pieces = schedule(study.secret, number, len(design.tasks), len(subjects)) if curates else []
        Attempt.objects.bulk_create(
            Attempt(study=study, seat=seat, task=task, subject=subjects[model], position=position)
            for position, (task, model) in enumerate(pieces, 1)
        )
        return seat


@transaction.atomic
def vacate(seat: Seat) -> None:
    """Remove the person from a seat. Their begun pieces are kept, and the unfinished ones count as censored."""
    seat.attempts.filter(state=Attempt.State.WAITING).delete()
    for attempt in seat.attempts.filter(state=Attempt.State.WRITING):
        attempts.cut_short(attempt)
    Seat.objects.filter(pk=seat.pk).update(user=None)


def _require_role(study: Study, role: str) -> None:
    if role == Role.RATER and study.design.judged_by != "raters":
        raise Refused("This study is not judged by raters.")
