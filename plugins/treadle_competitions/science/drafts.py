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
    """The `drafts` each time they grow, and whether all are whole. `context` has the prompt and the line."""
    assert line.draw
    unfinished = {index for index, draft in enumerate(drafts) if sealed.draft_end(rules, line, draft) is None}
    while lanes := sorted(unfinished):
        request = Draw(
            context,
            seeds=[dice.draft(line.move, index) for index in lanes],
            stop=_stop(rules, line, max(len(drafts[index]) for index in lanes)),
            sampler=rules.sampler,
            begun=[[piece.id for piece in drafts[index]] for index in lanes],
        )
        heard: dict[int, list[Piece]] = {index: [] for index in lanes}
        with closing(model.stream(request)) as reports:
            for report in reports:
                for growth in report:
                    heard[lanes[growth.draft]] += [Piece(token.id, token.text) for token in growth.tokens]
                grown = [index for index in unfinished if len(heard[index]) > len(drafts[index])]
                for index in grown:
                    end = sealed.draft_end(rules, line, heard[index])
                    drafts[index] = heard[index][:end]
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
