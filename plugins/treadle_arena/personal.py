"""A game's lines stay out of an export, since they are stored with the arm that its judge must not see."""

from treadle.sdk.personal import PersonalData, Rows, personal_data
from treadle_arena.models import Game, PromptSet, Tournament, Version

personal = personal_data.offer(
    PersonalData(
        [
            Rows(Version, "created_by", ["agent", "number", "fields"]),
            Rows(PromptSet, "created_by", ["project", "number", "fields"]),
            Rows(Tournament, "created_by", ["project", "title"]),
            Rows(Game, "judge", ["project", "mode", "guess"]),
            Rows(Game, "witness", ["project", "mode"]),
        ]
    )
)
