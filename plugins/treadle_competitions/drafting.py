"""Drawing the drafts of an open draw on the round's dice, each to where the rules end it."""

from collections.abc import Iterator
from contextlib import closing

from treadle.sdk.language import Draw, Piece, Stop
from treadle_competitions.models import Entry
from treadle_competitions.quotes import context_of
from treadle_competitions.science import rules


def growing(entry: Entry) -> Iterator[tuple[list[list[Piece]], bool]]:
    """The drafts each time they grow past what is stored, and whether all are whole."""
    line, drafts, context = entry.line, entry.drafts, context_of(entry)
    assert line.draw
    room = min(line.draw.length, entry.rules.hard_cap - len(line.pieces))
    unfinished = {index for index, draft in enumerate(drafts) if rules.draft_end(entry.rules, line, draft) is None}
    while lanes := sorted(unfinished):
        request = Draw(
            context,
            seeds=[entry.dice.draft(line.move, index) for index in lanes],
            stop=Stop(max(room, *(len(drafts[index]) + 1 for index in lanes))),
            sampler=entry.rules.sampler,
            begun=[[piece.id for piece in drafts[index]] for index in lanes],
        )
        heard: dict[int, list[Piece]] = {index: [] for index in lanes}
        with closing(entry.model.open().stream(request)) as reports:
            for report in reports:
                for growth in report:
                    heard[lanes[growth.draft]] += [Piece(token.id, token.text) for token in growth.tokens]
                grown = [index for index in unfinished if len(heard[index]) > len(drafts[index])]
                for index in grown:
                    end = rules.draft_end(entry.rules, line, heard[index])
                    drafts[index] = heard[index][:end]
                    if end is not None:
                        unfinished.remove(index)
                if not unfinished:
                    break
                if grown:
                    yield drafts, False
    yield drafts, True
