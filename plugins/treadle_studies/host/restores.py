"""The studies' part in restoring a backup."""

from datetime import datetime

from treadle.sdk.backups import after_restore
from treadle_studies.models import Attempt
from treadle_studies.participants import attempts


def _end_open_pieces(made_at: datetime) -> None:
    """End the pieces that were open in the backup, since their curators may have seen later drafts.

    Each is kept as censored: it needed more bits than it had spent.
    """
    for attempt in Attempt.objects.filter(state=Attempt.State.WRITING):
        attempts.cut_short(attempt)


restored = after_restore.offer(_end_open_pieces)
