"""Open rules: each team is lent a loom, and hands in any path whose label fits the budget."""

from dataclasses import dataclass, replace
from typing import Any

from django.db import transaction
from django.shortcuts import get_object_or_404

from treadle.sdk.errors import Refused
from treadle.sdk.people import User, Visitor
from treadle.sdk.projects import Project, record_usage
from treadle_competitions.access import PLUGIN, entry_for
from treadle_competitions.models import Entry
from treadle_competitions.play import desks
from treadle_competitions.play.ledgers import append, locked
from treadle_competitions.play.snapshots import barred
from treadle_competitions.science.ledger import HandedIn
from treadle_competitions.science.rules import Ending, Line, Step
from treadle_competitions.topics import competition_topic
from treadle_competitions.watch.standings import publish_board
from treadle_curation.sdk.trees import AccessPolicy, BorrowedTree, access_policies, create_tree, label_of, path_to


@dataclass(frozen=True)
class Fitness:
    obstacle: str
    """Why the path cannot be handed in, if it cannot."""
    standing: str
    """What the team has handed in so far."""


class TeamPolicy:
    key = "competitions.team"

    def admit(self, user: Visitor, tree: Any) -> BorrowedTree:
        entry = entry_for(user, get_object_or_404(Entry, tree=tree).pk)
        assert entry.round
        competition, reason = entry.round.competition, barred(entry)
        editable, announcement = not reason and not entry.project.archived, competition.latest_announcement
        return BorrowedTree(
            editable,
            "Your desk",
            entry.get_absolute_url(),
            terms_of(entry),
            entry.rules.temperature,
            due_at=entry.round.closes_at if editable else None,
            hand_in=f"competitions/entries/{entry.pk}/path",
            news=reason or (announcement.text if announcement else ""),
            topic=competition_topic.name(competition.pk),
        )

    def allow_draw(self, tree: Any, draw: Any, drafts: int) -> None:
        entry = locked(get_object_or_404(Entry, tree=tree).pk)
        line, tokens = entry.line, drafts * draw.max_tokens
        if (draw.temperature, draw.top_p) != (entry.rules.temperature, 1):
            raise Refused(f"This round draws at temperature {entry.rules.temperature:g} and top-p 1. Set them so.")
        if tokens > (left := entry.rules.token_cap - line.generated):
            raise Refused(f"That draw asks for {tokens:,} tokens, and your team has {left:,} left.")
        entry.line = replace(line, generated=line.generated + tokens)
        desks.save_and_publish(entry)


@access_policies.offer
def policies(project: Project) -> list[AccessPolicy]:
    return [TeamPolicy()]


def terms_of(entry: Entry) -> str:
    rules = entry.rules
    aim = f"reach “{rules.phrase}” within" if rules.phrase else f"have {rules.length:,} to"
    return f"The path must {aim} {rules.hard_cap:,} tokens, and hold at most {rules.budget:g} bits."


def create_loom(entry: Entry) -> None:
    title = entry.team.name if entry.team else ""
    entry.tree = create_tree(entry.project, None, entry.model, entry.prompt, title, policy=TeamPolicy.key)
    entry.save(update_fields=["tree"])


def fitness_of(entry: Entry, node_id: int) -> Fitness:
    entered = entry.line
    standing = f"Another path is in, at {round(entered.spent, 2):g} bits." if entered.steps else "Nothing is in yet."
    try:
        line = _checked_line(entry, node_id)
    except Refused as refusal:
        return Fitness(refusal.message, standing)
    return Fitness("This path is your team’s entry.", "") if line.steps == entered.steps else Fitness("", standing)


@transaction.atomic
def hand_in(entry: Entry, user: User, node_id: int) -> Entry:
    """Enter the path that ends at this node, in place of any earlier one. Later draws do not change its price."""
    entry = locked(entry.pk)
    line = _checked_line(entry, node_id)
    append(entry, HandedIn(steps=list(line.steps), price=line.spent), line)
    record_usage(user, PLUGIN, "move", project=entry.project, tool="path", model=entry.model.name, amount=line.spent)
    desks.save_and_publish(entry)
    publish_board(entry.round_id)
    return entry


def _checked_line(entry: Entry, node_id: int) -> Line:
    if reason := barred(entry):
        raise Refused(reason, 409)
    rules, line = entry.rules, _line_to(entry, node_id)
    tokens = sum(step.tokens for step in line.steps)
    if tokens > rules.hard_cap:
        raise Refused(f"This path has {tokens:,} tokens, and the most allowed is {rules.hard_cap:,}.")
    if tokens < rules.length and line.ended != "phrase":
        raise Refused(f"This path has {tokens:,} tokens, and it needs {rules.length:,}.")
    if not rules.affords(line.spent):
        raise Refused(f"This path holds {line.spent:.2f} bits, and the budget is {rules.budget:g}.")
    return line


def _line_to(entry: Entry, node_id: int) -> Line:
    """A path of the loom as an entry, with its label's prices."""
    if not entry.tree:
        raise Refused("This entry has no loom.", 409)
    path, label = path_to(entry.tree, node_id), label_of(entry.tree, node_id)
    if path[-1].state != "done":
        raise Refused("That draft is still being written. Wait for it.", 409)
    if any(generator.model != entry.model.name for generator in label.generators):
        raise Refused(f"Part of that path was not drawn from {entry.model.name}, the round's model.")
    texts = {node.pk: node.text for node in path}
    steps = tuple(
        Step(
            "write" if step.kind == "typed" else "accept",
            texts[step.node],
            step.tokens,
            step.selection_bits + step.intervention_bits,
        )
        for step in label.steps
    )
    ended: Ending = "phrase" if entry.rules.finds_phrase("".join(step.text for step in steps)) else "sentence"
    return Line(steps=steps, spent=label.total_bits, generated=entry.line.generated, ended=ended)
