"""Access checks. Pages, the API and sockets get a study only through these."""

from uuid import UUID

from django.http import Http404
from django.shortcuts import get_object_or_404

from treadle.sdk.errors import Refused
from treadle.sdk.people import Visitor
from treadle.sdk.projects import Role, item_for
from treadle_studies.models import Attempt, Seat, Study

PLUGIN = "studies"


def study_for(user: Visitor, study_id: UUID, role: Role = Role.VIEWER) -> Study:
    """A study, for a member of its project. Invited curators and raters use `seat_for`."""
    return item_for(user, Study, study_id, role)


def comparison_for(user: Visitor, study_id: UUID) -> Study:
    """A comparison of models, for an editor of its project."""
    return item_for(user, Study.objects.filter(kind=Study.Kind.COMPARISON), study_id, Role.EDITOR)


def turing_for(user: Visitor, study_id: UUID) -> Study:
    return item_for(user, Study.objects.filter(kind=Study.Kind.TURING), study_id)


def published(public_id: UUID) -> Study:
    return _switched_on(get_object_or_404(Study.objects.select_related("project"), public_id=public_id, published=True))


def seat_for(user: Visitor, study_id: UUID) -> Seat:
    if user.pk is None:
        raise Http404
    seat = get_object_or_404(Seat.objects.select_related("study__project"), study=study_id, user=user.pk)
    _switched_on(seat.study)
    return seat


def attempt_for(user: Visitor, attempt_id: UUID) -> Attempt:
    """One of the user's own attempts."""
    attempt = get_object_or_404(Attempt.objects.select_related("study"), pk=attempt_id)
    if (seat := seat_for(user, attempt.study_id)).pk != attempt.seat_id:
        raise Http404
    attempt.seat, attempt.study = seat, seat.study
    return attempt


def require_open(study: Study) -> None:
    if study.closed or study.project.archived:
        raise Refused("This study has closed.", 409)


def _switched_on(study: Study) -> Study:
    if not study.project.uses(PLUGIN):
        raise Http404
    return study
