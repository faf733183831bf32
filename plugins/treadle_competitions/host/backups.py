"""What a restore does to play that was under way.

A restored entry loses the moves made after the backup but keeps its dice, so its players may know the coming drafts.
"""

from datetime import datetime

from django.db.models import Q

from treadle.sdk.backups import after_restore
from treadle_competitions.models import Entry, Round
from treadle_competitions.organise.schedule import locked_round, pause
from treadle_competitions.play.ledgers import append
from treadle_competitions.science.ledger import Restored

REASONS = {
    Round.Phase.WRITING: "Moves made since then are undone, and teams may draw drafts that they have already seen.",
    Round.Phase.JUDGING: "Votes cast since then are lost.",
}


def _pause_and_mark(made_at: datetime) -> None:
    for entry in Entry.objects.filter(Q(round__phase=Round.Phase.WRITING) | Q(round=None, closed=False)).iterator():
        if entry.round_id or not entry.line.ended:
            entry.restored = True
            append(entry, Restored(backup=made_at.isoformat(timespec="seconds")), entry.line)
            entry.save()
    for round_ in Round.objects.filter(phase__in=REASONS):
        with locked_round(round_) as fresh:
            reason = REASONS[Round.Phase(fresh.phase)]
            pause(fresh, made_at, f"The server was restored from a backup of {made_at:%Y-%m-%d %H:%M %Z}. {reason}")


restored = after_restore.offer(_pause_and_mark)
