"""Opening entries, adding to their ledgers, and reading those back."""

import secrets
from collections import defaultdict
from dataclasses import dataclass
from itertools import pairwise
from typing import Any
from uuid import UUID

from django.db import transaction

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.errors import Refused
from treadle.sdk.projects import Project
from treadle_competitions.models import RULES, Entry, LedgerRecord, Round
from treadle_competitions.science.dice import commitment, new_seed
from treadle_competitions.science.ledger import Ledger, Opened, Record, chained
from treadle_competitions.science.rules import Line, Rules, Step, split_spaces
from treadle_competitions.snapshots import entry_opened, view_of

NEEDS_LOCAL_MODEL = (
    "Sealed rules need a model that runs on this server. Its dice must decide every token, "
    "and a remote service samples with its own."
)


@transaction.atomic
def open_entry(
    kind: Entry.Kind, project: Project, model: CatalogueModel, prompt: str, rules: Rules, seed: str = "", **fields: Any
) -> Entry:
    """Start an entry. Give it a `round` and `team`, or a `player`. With no `seed`, it has dice of its own."""
    entry = Entry(kind=kind, project=project, model=model, prompt=prompt, seed=seed or new_seed(), **fields)
    if entry.sealed and not model.is_local:
        raise Refused(NEEDS_LOCAL_MODEL)
    entry.pseudonym = entry.pseudonym or secrets.token_hex(4)
    entry.stored_rules = RULES.dump_python(rules, mode="json")
    entry.save()
    terms = Opened(
        entry=entry.pseudonym,
        sealed=entry.sealed,
        commitment=commitment(entry.seed),
        # A model without a revision is a folder, whose path is the admin's business.
        model=model.source if model.revision else model.name,
        revision=model.revision,
        prompt=prompt,
        rules=rules,
    )
    append(entry, terms, Line(trailing=split_spaces(prompt)[1]))
    entry.save()
    entry_opened.send(Entry, entry=view_of(entry))
    return entry


def locked(entry_id: UUID) -> Entry:
    """An entry that nobody else can change until this transaction ends."""
    entries = Entry.objects.select_for_update(of=["self"]).select_related("project", "model", "team", "round")
    return entries.get(pk=entry_id)


def append(entry: Entry, record: Record, line: Line) -> None:
    """Add the record that brings a locked entry to `line`. The caller saves the entry."""
    entry.line, entry.head = line, chained(entry.head, record)
    LedgerRecord.objects.create(
        entry=entry,
        body=record.model_dump(mode="json"),
        hash=entry.head,
        moves=len(line.steps),
        bits=line.committed,
        tokens=sum(step.tokens for step in line.steps),
        ended=line.ended,
    )


def ledger_of(round_: Round) -> Ledger:
    entries = [[{"record": record.body, "hash": record.hash} for record in own] for own in _records(round_).values()]
    return Ledger.model_validate(
        {"format": "treadle-ledger", "version": 1, "seed": round_.seed, "head": round_.head, "entries": entries}
    )


@dataclass(frozen=True)
class Menu:
    drafts: list[str]
    accepted: list[int]
    kept: int | None
    may_pass: bool


@dataclass(frozen=True)
class Replay:
    entry: UUID
    prompt: str
    steps: tuple[Step, ...]
    menus: dict[int, Menu]
    """What was offered at each move that was a draw, by its number from 1."""


def replays_of(round_: Round) -> list[Replay]:
    records = _records(round_)

    def menus(entry: Entry) -> dict[int, Menu]:
        bodies = [record.body for record in records[entry.pk]]
        return {
            body["move"]: Menu(
                ["".join(piece["text"] for piece in draft) for draft in body["drafts"]],
                body["decision"]["drafts"],
                body["kept"],
                declared["draw"]["may_pass"],
            )
            for declared, body in pairwise(bodies)
            if body["kind"] == "settle"
        }

    return [
        Replay(entry.pk, split_spaces(entry.prompt)[0], entry.line.steps, menus(entry))
        for entry in round_.entries.all()
    ]


def _records(round_: Round) -> dict[UUID, list[LedgerRecord]]:
    """Ledgers hold every text, so they stay shut while anyone might judge."""
    if round_.phase != Round.Phase.RESULTS:
        raise Refused("The ledger opens with the results, so that judging stays blind.", 409)
    records = defaultdict(list)
    for record in LedgerRecord.objects.filter(entry__round=round_).order_by("entry__pseudonym", "id"):
        records[record.entry_id].append(record)
    return records
