"""Reading and changing a tree's world. Everyone who writes in the tree shares it."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager

from django.db import transaction
from django.shortcuts import get_object_or_404

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle.sdk.revisions import check_revision, revision_of
from treadle_curation.access import require_own, tree_topic
from treadle_curation.models import Entry, Tree
from treadle_curation.science.world import MOST_ENTRIES, World, WorldEntry


def world_of(tree: Tree) -> World:
    return World(tree.memory, tree.authors_note, [entry.content for entry in tree.entries.order_by("id")])


def set_memory(tree: Tree, user: User, memory: str, authors_note: str, revision: str | None) -> Tree:
    with _changing(tree, user, "memory") as locked:
        check_revision(revision, locked.memory_revision)
        locked.memory, locked.authors_note = memory.strip(), authors_note.strip()
        locked.save(update_fields=["memory", "authors_note"])
    return locked


def add_entries(tree: Tree, user: User, entries: Sequence[WorldEntry]) -> list[Entry]:
    """Add those that the tree does not have yet, so that importing a lorebook twice adds it once."""
    with _changing(tree, user, "entry"):
        known = [entry.revision for entry in tree.entries.all()]
        new = {revision_of(vars(entry)): entry for entry in entries}
        for revision in known:
            new.pop(revision, None)
        if (total := len(known) + len(new)) > MOST_ENTRIES:
            raise Refused(f"That would make {total:,} world entries, and a tree holds {MOST_ENTRIES:,}.")
        return Entry.objects.bulk_create(Entry(tree=tree, **vars(entry)) for entry in new.values())


def replace_entry(tree: Tree, user: User, entry_id: int, content: WorldEntry, revision: str | None) -> Entry:
    with _changing(tree, user, "entry"):
        check_revision(revision, get_object_or_404(tree.entries, pk=entry_id).revision)
        entry = Entry(pk=entry_id, tree=tree, **vars(content))
        entry.save()
    return entry


def delete_entry(tree: Tree, user: User, entry_id: int, revision: str | None) -> None:
    with _changing(tree, user, "entry"):
        entry = get_object_or_404(tree.entries, pk=entry_id)
        check_revision(revision, entry.revision)
        entry.delete()


@contextmanager
def _changing(tree: Tree, user: User, tool: str) -> Iterator[Tree]:
    """Holds the tree's lock, and then tells open pages."""
    require_own(tree, "be steered")
    with transaction.atomic():
        yield Tree.objects.select_for_update().get(pk=tree.pk)
        record_usage(user, "curation", "note", project=tree.project, tool=tool)
        tree_topic.publish(tree.pk, "world")
