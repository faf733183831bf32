"""Drawing the drafts of an open draw on the round's dice, each to where the rules end it."""

from collections.abc import Iterator
from contextlib import closing

from treadle.sdk.language import Draw, LanguageModel, Piece, Stop
from treadle_competitions.science import rules as sealed
from treadle_competitions.science.dice import Dice
from treadle_competitions.science.rules import Line, Rules


def grow_drafts(
    model: LanguageModel, context: list[int], rules: Rules, line: Line, dice: Dice, drafts: list[list[Piece]]
) -> Iterator[tuple[list[list[Piece]], bool]]:
    """Yield `drafts` each time they grow, with whether all are whole. `context` is the prompt's and line's tokens."""
    assert line.draw
    unfinished = {index for index, draft in enumerate(drafts) if sealed.draft_end(rules, line, draft) is None}
    while indices := sorted(unfinished):
        request = Draw(
            context,
            seeds=[dice.draft(line.move, index) for index in indices],
            stop=_stop(rules, line, max(len(drafts[index]) for index in indices)),
            sampler=rules.sampler,
            begun=[[piece.id for piece in drafts[index]] for index in indices],
        )
        received: dict[int, list[Piece]] = {index: [] for index in indices}
        with closing(model.stream(request)) as reports:
            for report in reports:
                for growth in report:
                    received[indices[growth.draft]] += [Piece(token.id, token.text) for token in growth.tokens]
                grown = [index for index in unfinished if len(received[index]) > len(drafts[index])]
                for index in grown:
                    end = sealed.draft_end(rules, line, received[index])
                    drafts[index] = received[index][:end]
                    if end is not None:
                        unfinished.remove(index)
                if not unfinished:
                    break
                if grown:
                    yield drafts, False
    yield drafts, True


def _stop(rules: Rules, line: Line, longest: int) -> Stop:
    """Where the engine may stop. It only saves work, since the rules decide where each draft ends."""
    assert line.draw
    length, room = line.draw.length, rules.hard_cap - len(line.pieces)
    if line.draw.whole_words:
        return Stop(min(room, length + sealed.WORD_OVERRUN), boundary="word", min_tokens=max(length, longest + 1))
    return Stop(max(min(room, length), longest + 1))
