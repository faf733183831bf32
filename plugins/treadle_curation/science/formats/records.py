"""A tree as plain records, between a file and the database."""

import gc
import pickle
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field
from datetime import UTC, datetime
from typing import Annotated, Any, Literal, NotRequired

from pydantic import AwareDatetime, Field
from typing_extensions import TypedDict

from treadle.sdk.errors import Refused
from treadle.sdk.text import MAX_TEXT, storable
from treadle_curation.science import places
from treadle_curation.science.spans import Bits, Name, Origin, Place, Span
from treadle_curation.science.world import World

MOST_NODES = 200_000
MOST_TAGS = 20
LONGEST_TAG = 40
LONGEST_COMMENT = 2000
RECORDS_PER_PICKLE = 500
EARLIEST, LATEST = datetime(1970, 1, 1, tzinfo=UTC), datetime(9000, 1, 1, tzinfo=UTC)


Tag = Annotated[str, Field(min_length=1, max_length=LONGEST_TAG)]


@contextmanager
def without_garbage_collection() -> Iterator[None]:
    """A large tree is a million objects with no cycles, and the collector would take two fifths of the time."""
    gc.disable()
    try:
        yield
    finally:
        gc.enable()


class Settings(TypedDict):
    """How a draft was drawn."""

    model: Name
    revision: Name
    temperature: Bits | None
    top_p: Bits | None
    max_tokens: int | None
    stop_at: Name
    stop: list[str]
    doubt: Bits | None
    note: str
    top_k: NotRequired[int]
    min_p: NotRequired[Bits]
    repetition_penalty: NotRequired[Bits]
    repetition_window: NotRequired[int]
    banned: NotRequired[list[str]]


def named_only(model: str) -> Settings:
    """The settings of an imported draft, of which only the model is known."""
    return Settings(
        model=model,
        revision="",
        temperature=None,
        top_p=None,
        max_tokens=None,
        stop_at="",
        stop=[],
        doubt=None,
        note="",
    )


class Comment(TypedDict):
    by: str
    text: Annotated[str, Field(max_length=LONGEST_COMMENT)]


@dataclass
class Record:
    """A node. `models.Node` explains the fields."""

    id: int
    parent: int | None
    kind: Origin | Literal["edited"]
    text: Annotated[str, Field(max_length=2 * MAX_TEXT)]
    place: Place = ""
    fingerprint: Place = ""
    end: Place = ""
    trailing: str = ""
    finish: Annotated[str, Field(max_length=10)] = ""
    credit: Annotated[str, Field(max_length=200)] = ""
    created_at: Annotated[AwareDatetime, Field(ge=EARLIEST, le=LATEST)] | None = None
    spans: list[Span] = field(default_factory=list)
    alternatives: list[list[tuple[int, str, Bits]]] = field(default_factory=list)
    runs: list[tuple[Origin, int]] | None = None
    priced: bool = False
    original: Annotated[str, Field(max_length=MAX_TEXT)] = ""
    settings: Settings | None = None
    among: list[Place] | None = None
    is_rest: bool = False
    continued: bool = False
    satisfactory: bool = False
    bookmarked: bool = False
    hidden: bool = False
    tags: Annotated[list[Tag], Field(max_length=MOST_TAGS)] | None = None
    chapter: Name = ""
    comments: list[Comment] | None = None


@dataclass
class Document:
    title: str
    format: str
    records: list[Record] = field(default_factory=list)
    """Parents come before their children, and ids count from 0."""
    names: dict[str, int] = field(default_factory=dict)
    """The record that each of the file's own ids stands for."""
    current: int = 0
    estimate: list[str] = field(default_factory=list)
    """Why its labels are estimates."""
    findings: Counter[str] = field(default_factory=Counter)
    world: World = field(default_factory=World)

    @without_garbage_collection()
    def __getstate__(self) -> dict[str, Any]:
        """Pickle the records in batches for their way from the parser's process, since one large pickle is slower."""
        starts = range(0, len(self.records), RECORDS_PER_PICKLE)
        return vars(self) | {"records": [pickle.dumps(self.records[at : at + RECORDS_PER_PICKLE]) for at in starts]}

    @without_garbage_collection()
    def __setstate__(self, state: dict[str, Any]) -> None:
        vars(self).update(state, records=[record for batch in state["records"] for record in pickle.loads(batch)])

    def add(self, parent: int | None, origin: Origin, text: str, name: str = "", drawn_as: str = "") -> Record:
        """Add a node from another program's file. Whatever precedes the first sampled node is prompt."""
        if len(self.records) >= MOST_NODES:
            raise Refused(f"The file has more than the limit of {MOST_NODES:,} nodes.")
        if len(text) > MAX_TEXT:
            raise Refused(f"A node has {len(text):,} characters, and the limit is {MAX_TEXT:,}.")
        above = None if parent is None else self.records[parent]
        if above is None or (above.kind == "prompt" and origin == "typed"):
            origin = "prompt"
        elif above.kind in ("prompt", "opening") and origin != "sampled":
            origin = "opening"
        record = Record(len(self.records), parent, origin, self.clean(text), above.end if above else places.START)
        record.fingerprint = places.fingerprint(self.clean(drawn_as) or record.text)
        record.end = places.after(record.place, places.fingerprint(record.text))
        if above and (above.kind, origin) == ("prompt", "opening"):
            record.runs = [("prompt", len(record.text))]  # Sampled or the prompt's end, it cannot have been charged.
        if above:
            above.continued = True
        self.records.append(record)
        self.names.setdefault(name, record.id)
        return record

    def clean(self, text: str) -> str:
        cleaned = storable(text)
        self.findings["Texts with a character that cannot be stored, shown as \ufffd"] += cleaned != text
        return cleaned

    def path_to(self, index: int) -> list[Record]:
        path = [self.records[index]]
        while (parent := path[-1].parent) is not None:
            path.append(self.records[parent])
        return path[::-1]

    def report(self) -> list[tuple[str, int]]:
        """What was found and what is unknown."""
        kinds = Counter(record.kind for record in self.records)
        counts = {
            "Nodes": len(self.records),
            "Prompt nodes": kinds["prompt"],
            "Sampled nodes": kinds["sampled"],
            "Typed or edited nodes": kinds["typed"] + kinds["edited"],
            "Nodes of unknown origin, which give labels a range": kinds["unknown"] + kinds["opening"],
            "Chapters": sum(bool(record.chapter) for record in self.records),
            "Bookmarks": sum(record.bookmarked for record in self.records),
            "Hidden nodes": sum(record.hidden for record in self.records),
            "World entries": len(self.world.entries),
        }
        return [(what, count) for what, count in [*counts.items(), *self.findings.items()] if count]


def members(value: Any) -> dict[str, Any]:
    """The value if it is a JSON object, or else an empty one. Files often hold null there."""
    return value if isinstance(value, dict) else {}


def items(value: Any) -> list[Any]:
    return value if isinstance(value, list) else []


def words(value: Any) -> str:
    return str(value) if isinstance(value, str | int) and not isinstance(value, bool) else ""


def children_of(parents: Iterable[int | None]) -> Sequence[list[int]]:
    listed = list(parents)
    children: list[list[int]] = [[] for _ in listed]
    for index, parent in enumerate(listed):
        if parent is not None:
            children[parent].append(index)
    return children
