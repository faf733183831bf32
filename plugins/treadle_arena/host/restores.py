"""The arena's part in restoring a backup."""

from datetime import datetime

from treadle.sdk.backups import after_restore
from treadle_arena.games import moves
from treadle_arena.models import Game


def _end_open_games(made_at: datetime) -> None:
    """End the games that were open in the backup, since their players may have seen the reveal."""
    for game_id in Game.objects.exclude(state=Game.State.OVER).values_list("pk", flat=True):
        with moves.locked(game_id) as game:
            moves.end(game, failure="unavailable", error="The server was restored from a backup.")


restored = after_restore.offer(_end_open_games)
