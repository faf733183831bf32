"""A game's arm and talks stay out of an export, since its judge could make one in the middle of it."""

from treadle.sdk.personal import PersonalData, Rows, personal_data
from treadle_arena.models import Game, PromptSet, Remark, Tournament, Version

personal = personal_data.offer(
    PersonalData(
        [
            Rows(Version, "created_by", ["agent", "number", "fields"]),
            Rows(PromptSet, "created_by", ["project", "number", "fields"]),
            Rows(Tournament, "created_by", ["project", "title"]),
            Rows(Game, "judge", ["project", "mode", "guess"]),
            Rows(Game, "witness", ["project", "mode"]),
            Rows(Remark, "author", ["game", "text"]),
        ]
    )
)
