"""The API for a tree's world."""

from uuid import UUID

from ninja import File, Router, UploadedFile

from treadle.sdk import compute
from treadle.sdk.errors import Refused
from treadle.sdk.people import Request
from treadle.sdk.projects import Role
from treadle_curation.access import tree_for
from treadle_curation.models import Entry, Tree
from treadle_curation.science.formats.files import read_lorebook
from treadle_curation.world import contents
from treadle_curation.world.schemas import EntryChange, EntryOut, LorebookReport, Memory, MemoryChange, WorldOut

router = Router()


@router.get("/trees/{uuid:tree_id}/world", response=WorldOut)
def get_world(request: Request, tree_id: UUID) -> Tree:
    """The tree's topic has a `world` event whenever this changes."""
    return tree_for(request.user, tree_id)


@router.put("/trees/{uuid:tree_id}/memory", response=Memory)
def set_memory(request: Request, tree_id: UUID, body: MemoryChange) -> Tree:
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    return contents.set_memory(tree, request.user, body.memory, body.authors_note, body.revision)


@router.post("/trees/{uuid:tree_id}/entries", response=EntryOut)
def add_entry(request: Request, tree_id: UUID, body: EntryChange) -> Entry:
    added = contents.add_entries(tree_for(request.user, tree_id, Role.EDITOR), request.user, [body.content])
    if not added:
        raise Refused("The tree already has that entry.", 409)
    return added[0]


@router.put("/trees/{uuid:tree_id}/entries/{int:entry_id}", response=EntryOut)
def replace_entry(request: Request, tree_id: UUID, entry_id: int, body: EntryChange) -> Entry:
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    return contents.replace_entry(tree, request.user, entry_id, body.content, body.revision)


@router.delete("/trees/{uuid:tree_id}/entries/{int:entry_id}")
def delete_entry(request: Request, tree_id: UUID, entry_id: int, revision: str | None = None) -> None:
    contents.delete_entry(tree_for(request.user, tree_id, Role.EDITOR), request.user, entry_id, revision)


@router.post("/trees/{uuid:tree_id}/lorebooks", response=LorebookReport)
def import_lorebook(request: Request, tree_id: UUID, file: File[UploadedFile]) -> LorebookReport:
    """Add the entries of a SillyTavern or NovelAI lorebook, or of a character card in JSON."""
    tree = tree_for(request.user, tree_id, Role.EDITOR)
    entries, report = compute.parse(read_lorebook, file.name or "", file.read())
    added = len(contents.add_entries(tree, request.user, entries))
    repeated = [("Entries that were here already", len(entries) - added)] if added < len(entries) else []
    return LorebookReport(added=added, report=report + repeated)
