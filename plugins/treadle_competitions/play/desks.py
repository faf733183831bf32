"""An entry as its own players see it, and pushing its changes to them."""

from django.db import transaction
from pydantic import TypeAdapter

from treadle_competitions.models import Entry, Round
from treadle_competitions.play.hands import Hand, shown_hand
from treadle_competitions.play.schemas import Desk, Growth, Offered, OpenDraw
from treadle_competitions.play.snapshots import barred, entry_changed, view_of
from treadle_competitions.science import rules
from treadle_competitions.topics import entry_topic
from treadle_curation.sdk.science import choosing

MENU_PRICES = [choosing(menu, 1) for menu in range(1, rules.MOST_DRAFTS * rules.MOST_CUTS + 2)]


_DESK = TypeAdapter(Desk)
_GROWTH = TypeAdapter(Growth)
_HAND = TypeAdapter(Hand)


def desk_of(entry: Entry) -> Desk:
    line = entry.line
    return Desk(
        id=entry.pk,
        revision=entry.revision,
        move=line.move,
        prompt=rules.split_spaces(entry.prompt)[0],
        side=entry.side,
        rules=entry.rules,
        steps=line.steps,
        trailing=line.trailing,
        tokens=sum(step.tokens for step in line.steps),
        spent=line.spent,
        generated=line.generated,
        ended=line.ended,
        barred=barred(entry),
        closes_at=entry.round.closes_at if entry.round else None,
        draw=_open_draw(entry),
        menu_prices=MENU_PRICES,
    )


def desk_json(entry: Entry) -> dict[str, object]:
    return dict(_DESK.dump_python(desk_of(entry), mode="json"))


def hand_json(entry: Entry) -> dict[str, object]:
    return dict(_HAND.dump_python(shown_hand(entry), mode="json"))


def save_and_publish(entry: Entry) -> None:
    """Save a locked entry, and push it to its players."""
    entry.revision += 1
    entry.save()
    entry_topic.publish(entry.pk, "desk", desk_json(entry))
    if entry.sealed and (entry.team_id or entry.player_id):
        entry_topic.publish(entry.pk, "hand", hand_json(entry))
    view = view_of(entry)
    transaction.on_commit(lambda: entry_changed.send(Entry, entry=view), robust=True)


def publish_all(round_: Round) -> None:
    """Push every desk of a round that has just been saved."""
    for entry in round_.entries.select_for_update():
        entry.round = round_
        save_and_publish(entry)


def publish_growth(entry: Entry) -> None:
    """Store and push only the drafts of a locked entry's open draw."""
    entry.revision += 1
    entry.save(update_fields=["revision", "stored_drafts", "problem"])
    growth = Growth(entry.revision, entry.line.move, _open_draw(entry))
    entry_topic.publish(entry.pk, "growth", _GROWTH.dump_python(growth, mode="json"))


def _open_draw(entry: Entry) -> OpenDraw | None:
    line, drafts = entry.line, entry.drafts
    if not (draw := line.draw):
        return None

    def offered(index: int) -> Offered:
        draft = drafts[index]
        cuts = rules.cuts_of(draw, draft) if draw.cuts else [len(draft)]
        parts = [rules.text_of(draft[start:end]) for start, end in zip([0, *cuts], cuts, strict=False)]
        if entry.drawing:
            return Offered(parts, [index], ends_entry=False, price=draw.hold)
        price = draw.hold if draw.cuts else rules.price_of_accepting(draw, drafts, [index])
        return Offered(
            parts, rules.with_copies(drafts, [index]), bool(rules.ending(entry.rules, line, draft)[1]), price
        )

    prices = [choosing(draw.menu, accepted) for accepted in range(1, draw.drafts + 1)]
    shown = [offered(index) for index in range(draw.drafts)]
    votes = {} if entry.drawing or draw.cuts else entry.likes
    liked_prices = {name: rules.price_of_accepting(draw, drafts, liked) for name, liked in votes.items() if liked}
    return OpenDraw(draw, draw.hold, prices, shown, entry.drawing, entry.likes, liked_prices, entry.problem)
