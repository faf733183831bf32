"""The studies' part in a person's data export, and in a guest's signing in."""

from treadle.sdk.people import User
from treadle.sdk.personal import PersonalData, Rows, personal_data
from treadle_studies.models import Attempt, Rating, Seat, Study
from treadle_studies.participants import seats


def _hand_over(guest: User, account: User) -> None:
    """Where both have a seat in a study, the account keeps its own. The guest's work stays in the study's data."""
    for seat in Seat.objects.filter(user=guest, study__seats__user=account):
        seats.vacate(seat)


personal = personal_data.offer(
    PersonalData(
        [
            Rows(Study, "created_by", ["project", "kind", "stored_design"]),
            Rows(Seat, "user", ["study", "role"]),
            # Without its model, which its curator must not learn.
            Rows(Attempt, "seat__user", ["study", "state", "text", "selection_bits", "intervention_bits"]),
            Rows(Rating, "seat__user", ["attempt", "meets"]),
        ],
        hand_over=_hand_over,
    )
)
