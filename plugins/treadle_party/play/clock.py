"""The job that runs a party. It lives on the server, so the game goes on whatever becomes of the stage's tab."""

from datetime import timedelta

from django.utils import timezone

from treadle.sdk.jobs import Again, Job, JobKind, Lane, Run, enqueue
from treadle_party.access import is_open
from treadle_party.models import Room
from treadle_party.play import script
from treadle_party.play.state import RoundState, locked, playing
from treadle_party.screens.events import publish_room

TICK_SECONDS = 1.0
WAITING_TICK_SECONDS = 0.2
"""While the room is waiting for the model."""
OUTAGE = timedelta(seconds=5)
"""A longer gap between ticks means that the server was stopped or asleep. That time is given back."""


def start(room: Room) -> None:
    """Hand a locked room to a new clock job. Any earlier one stops by itself."""
    room.clock, room.ticked_at = room.clock + 1, timezone.now()
    enqueue(clock_job, {"room": room.pk, "clock": room.clock}, user=None, project=room.project)


def give_back_time(room: Room) -> None:
    """Move the scene on by the time since the clock last ran."""
    lost = timezone.now() - room.ticked_at
    room.began_at, room.ends_at = room.began_at + lost, room.ends_at + lost


def _tick(run: Run) -> Again | None:
    if not Room.objects.filter(pk=run.arguments["room"]).exists():
        return None
    with run.saving(), locked(run.arguments["room"]) as room:
        if not (round_ := playing(room)) or room.clock != run.arguments["clock"] or room.paused or not is_open(room):
            return None
        if resumed := timezone.now() - room.ticked_at > OUTAGE:
            give_back_time(room)
        if over := script.is_over(state := RoundState(room, round_)):
            script.advance(state)
        room.ticked_at = timezone.now()
        if over or resumed:
            publish_room(room)
        else:
            room.save(update_fields=["ticked_at"])
        left = (room.ends_at - timezone.now()).total_seconds()
        waiting = left <= 0 or (room.round and room.round.scene.kind == "closing")
        return Again(WAITING_TICK_SECONDS if waiting else min(TICK_SECONDS, left))


def _restart(job: Job) -> None:
    """A party must not hang because one tick failed."""
    if Room.objects.filter(pk=job.arguments["room"], clock=job.arguments["clock"]).exists():
        enqueue(clock_job, job.arguments, user=None, project=job.project, due_at=timezone.now() + OUTAGE)


clock_job = JobKind("party.clock", _tick, Lane.CLOCK, cancellable=False, abandon=_restart)
