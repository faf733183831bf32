"""A piece is exported without its model, which its curator must not learn."""

from treadle.sdk.personal import PersonalData, Rows, personal_data
from treadle_studies.models import Attempt, Rating, Seat, Study

personal = personal_data.offer(
    PersonalData(
        [
            Rows(Study, "created_by", ["project", "kind", "stored_design"]),
            Rows(Seat, "user", ["study", "role"]),
            Rows(Attempt, "seat__user", ["study", "state", "text", "selection_bits", "intervention_bits"]),
            Rows(Rating, "seat__user", ["attempt", "meets"]),
        ]
    )
)
