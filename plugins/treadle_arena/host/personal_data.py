"""The arena's part in a person's data export, and in a guest's signing in."""

from treadle.sdk.people import User
from treadle.sdk.personal import PersonalData, Rows, personal_data
from treadle_arena.games import moves
from treadle_arena.models import Game, PromptSet, Remark, Tournament, Version


def _hand_over(guest: User, account: User) -> None:
    """End any game between the guest and the account, since one person would now see both sides."""
    both = [guest, account]
    for game in Game.objects.filter(judge__in=both, witness__in=both).exclude(state=Game.State.OVER):
        moves.leave(game, guest)


personal = personal_data.offer(
    PersonalData(
        [
            Rows(Version, "created_by", ["agent", "number", "fields"]),
            Rows(PromptSet, "created_by", ["project", "number", "fields"]),
            Rows(Tournament, "created_by", ["project", "title"]),
            # A game's arm and talks stay out, since its judge could export in the middle of it.
            Rows(Game, "judge", ["project", "mode", "guess"]),
            Rows(Game, "witness", ["project", "mode"]),
            Rows(Remark, "author", ["game", "text"]),
        ],
        hand_over=_hand_over,
    )
)
