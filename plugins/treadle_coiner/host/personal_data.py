"""The rows that go into a person's export."""

from treadle.sdk.personal import PersonalData, Rows, in_own_projects, personal_data
from treadle_coiner.models import Evolution, Guess, Search, Vote, Word

personal = personal_data.offer(
    PersonalData(
        [
            Rows(Search, "created_by", ["project", "terms", "picture", "definition", "controls"]),
            Rows(Word, "created_by", ["project", "word", "part", "definition", "ipa", "usage"], in_own_projects),
            Rows(Word, "kept_by", ["project", "word"]),
            Rows(Evolution, "created_by", ["project", "words", "game"]),
            Rows(Vote, "user", ["word", "value"]),
            Rows(Guess, "user", ["word", "right"]),
        ]
    )
)
