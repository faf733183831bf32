"""The ledger's format: for each entry, a chain of records in which each hash covers all before it."""

import hashlib
import json
from collections.abc import Iterable
from typing import Annotated, Literal

from pydantic import BaseModel, ConfigDict, Field

from treadle.sdk.language import Piece
from treadle_competitions.science.rules import Decision, Declaration, Rules, Step


class _Strict(BaseModel):
    model_config = ConfigDict(extra="forbid", allow_inf_nan=False)


class Opened(_Strict):
    kind: Literal["open"] = "open"
    entry: str
    sealed: bool
    commitment: str
    model: str
    revision: str
    prompt: str
    rules: Rules


class Declared(_Strict):
    kind: Literal["draw"] = "draw"
    move: int
    draw: Declaration
    hold: float


class Settled(_Strict):
    kind: Literal["settle"] = "settle"
    move: int
    drafts: list[list[Piece]]
    decision: Decision
    kept: int | None
    price: float


class Written(_Strict):
    kind: Literal["write"] = "write"
    move: int
    text: str
    tokens: list[Piece]
    price: float = Field(ge=0)


class HandedIn(_Strict):
    """Under open rules, a path of the team's loom. It replaces any earlier one."""

    kind: Literal["path"] = "path"
    steps: list[Step]
    price: float


Record = Annotated[Opened | Declared | Settled | Written | HandedIn, Field(discriminator="kind")]


class Link(_Strict):
    record: Record
    hash: str


class Ledger(_Strict):
    format: Literal["treadle-ledger"]
    version: Literal[1]
    seed: str
    head: str
    entries: list[Annotated[list[Link], Field(min_length=1)]]


def chained(previous: str, record: Record) -> str:
    """SHA-256 of the previous hash, or nothing at first, and the record as compact ASCII JSON with sorted keys."""
    text = json.dumps(record.model_dump(mode="json"), sort_keys=True, separators=(",", ":"))
    return hashlib.sha256((previous + text).encode()).hexdigest()


def round_head(heads: Iterable[str]) -> str:
    """One hash for all of a round's entries."""
    return hashlib.sha256("".join(sorted(heads)).encode()).hexdigest()
