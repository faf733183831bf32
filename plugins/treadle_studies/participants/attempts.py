"""Beginning, ending and judging an attempt. Its moves are made on an entry of the competitions plugin."""

import math
from dataclasses import asdict
from typing import Literal
from uuid import UUID

from treadle.sdk.errors import Refused
from treadle.sdk.language import Stop
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle_competitions.sdk import entries
from treadle_competitions.sdk.science import Line
from treadle_studies.access import PLUGIN
from treadle_studies.manage.locks import locked
from treadle_studies.manage.scorers import pin
from treadle_studies.models import Attempt, Seat
from treadle_studies.science.designs import Comparison

State = Attempt.State
Ending = Literal["met", "fell short", "hand in", "give up"]
DOUBT = 5.0
"""Adaptive branching stops where the next token's entropy reaches this many bits."""
LONGEST_RUN = 32


def current(seat: Seat) -> Attempt | None:
    return seat.attempts.filter(state__in=[State.WAITING, State.WRITING]).first()


def begin(seat: Seat) -> Attempt:
    """Open the curator's next piece, unless one is open."""
    with locked(seat.study) as study:
        if not study.ready:
            raise Refused("The study is still getting ready. Try again in a minute.", 409)
        if not (attempt := current(seat)):
            raise Refused("You have no piece left to write.", 409)
        if attempt.state == State.WAITING:
            design = study.design
            entry = entries.open_entry(
                study.project,
                attempt.subject.model,
                design.tasks[attempt.task].prompt,
                design.rules(),
                player=seat.user,
                blind=True,
                autocomplete=design.tool != "autocomplete" or seat.has_tool,
            )
            attempt.state, attempt.entry_id = State.WRITING, entry.id
            attempt.save()
        return attempt


def branches_adaptively(seat: Seat) -> bool:
    return seat.has_tool and seat.study.design.tool == "adaptive"


def run_on(attempt: Attempt, user: User, move: int) -> entries.EntryView:
    """Adaptive branching: draw one draft, as far as the next place where the model is in doubt.

    Where it stops depends only on the tokens before, so this is a run of free one-token draws and keeps the promise.
    """
    entry_id = _entry_id(attempt)
    if not (attempt.seat and branches_adaptively(attempt.seat)):
        raise Refused("You do not have adaptive branching in this study.", 403)
    return entries.draw_until(entry_id, user, move, Stop(LONGEST_RUN, min_tokens=1, doubt=DOUBT))


def end(attempt: Attempt, user: User, ending: Ending) -> None:
    study, design, line, score = attempt.study, attempt.study.design, entries.read(_entry_id(attempt)).line, None
    if ending != "give up":
        if not line.ended:
            raise Refused("Finish the piece first, or give it up.", 409)
        if (ending == "hand in") == (design.judged_by == "curator"):
            raise Refused(
                "Say whether it meets the standard." if ending == "hand in" else "Others judge it. Hand it in."
            )
    elif line.ended and design.judged_by != "curator":
        raise Refused("This piece is finished, so hand it in.", 409)
    if ending == "hand in" and design.judged_by == "scorer":
        [score] = pin(study, design.scorer).score([line.text], design.tasks[attempt.task].prompt, design.target)
    state = (
        verdict_on(design, score) if ending == "hand in" else State.GAVE_UP if ending == "give up" else State(ending)
    )
    with locked(study):
        attempt.refresh_from_db(fields=["state"])
        record(attempt, _stop(attempt), state, score)
        record_usage(
            user,
            PLUGIN,
            "attempt",
            project=study.project,
            tool=attempt.state,
            tokens=attempt.tokens,
            amount=attempt.bits,
        )


def verdict_on(design: Comparison, score: float | None) -> State:
    """The state of a finished piece that a scorer or raters judge."""
    if design.judged_by == "raters":
        return State.RATING
    assert score is not None and design.threshold is not None
    return State.MET if score >= design.threshold else State.FELL_SHORT


def record(attempt: Attempt, line: Line, state: State, score: float | None = None) -> None:
    """Store a piece and its bits. The bits reserved for an open draw count as spent, since its drafts were seen."""
    attempt.intervention_bits = math.fsum(step.price for step in line.steps if step.kind == "write")
    attempt.selection_bits = max(0.0, round(line.committed - attempt.intervention_bits, 9))
    attempt.text, attempt.tokens, attempt.steps = line.text, len(line.pieces), list(map(asdict, line.steps))
    attempt.score = score
    settle(attempt, state)


def settle(attempt: Attempt, state: State) -> None:
    """Store a verdict. A person who fails with less than a bit left has run out."""
    spent = attempt.seat_id and attempt.study.design.budget - attempt.bits < 1
    attempt.state = State.RAN_OUT if spent and state in (State.FELL_SHORT, State.GAVE_UP) else state
    attempt.save()


def rated(attempt: Attempt) -> State:
    """The verdict of the ratings so far."""
    votes = list(attempt.ratings.values_list("meets", flat=True))
    if not votes:
        return State.UNFINISHED
    return State.MET if 2 * sum(votes) > len(votes) else State.FELL_SHORT


def cut_short(attempt: Attempt) -> None:
    if attempt.state == State.RATING:
        settle(attempt, rated(attempt))
    else:
        record(attempt, _stop(attempt), State.UNFINISHED)


def _entry_id(attempt: Attempt) -> UUID:
    if attempt.state != State.WRITING or not attempt.entry_id:
        raise Refused("This piece is not being written.", 409)
    return attempt.entry_id


def _stop(attempt: Attempt) -> Line:
    return entries.stop(_entry_id(attempt)).line
