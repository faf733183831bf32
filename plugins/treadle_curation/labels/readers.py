"""Opening a catalogue model as a `Reader`, and pricing the nodes that have no prices yet."""

from collections.abc import Callable
from functools import cache

from treadle.sdk.catalogue import CatalogueModel, find_model
from treadle.sdk.language import LanguageModel
from treadle.sdk.people import User
from treadle_curation.access import require_own
from treadle_curation.models import Node, Tree
from treadle_curation.science.estimates import price_path, stand_in_note
from treadle_curation.science.reader import Reader
from treadle_curation.trees.changes import changing
from treadle_curation.trees.paths import path_to

Report = Callable[[float | None, str], None]


def model_for(tree: Tree, name: str | None) -> CatalogueModel:
    if not name or name.casefold() == tree.model.name.casefold():
        return tree.model
    require_own(tree, "use another model")
    return find_model(name)


def reader_of(model: CatalogueModel, user: User | None = None) -> Reader:
    @cache
    def find(name: str) -> LanguageModel:
        return (model if name == model.name else CatalogueModel.objects.get(name=name)).open(user=user)

    return Reader(model.name, find)


def reader_for(tree: Tree, user: User, name: str | None) -> Reader:
    return reader_of(model_for(tree, name), user)


def priced_path_to(tree: Tree, node_id: int, report: Report | None = None) -> list[Node]:
    """A path whose nodes all have tokens and prices. It may wait for a model, so call it outside transactions.

    Prompts and imported text get theirs when first needed, so that starting or importing a tree needs no model.
    """
    path = path_to(tree, node_id)
    while not all(node.priced or node.state != Node.State.DONE for node in path):
        done = [node for node in path if node.state == Node.State.DONE]
        for batch in price_path(reader_of(tree.model), done):
            with changing(tree) as change:
                waiting = tree.nodes.select_related("author").in_bulk(done[index].pk for index in batch)
                for index, priced in batch.items():
                    node = waiting.get(done[index].pk)
                    if node and not node.priced and node.text == done[index].text:
                        _note_stand_in(tree, node)
                        node.spans, node.alternatives = priced.spans, priced.alternatives
                        node.priced, node.original = True, ""
                        change.save(node)
            if report and max(batch) + 1 < len(done):
                report((max(batch) + 1) / len(done), "Pricing the text so far")
        path = path_to(tree, node_id)
    return path


def _note_stand_in(tree: Tree, node: Node) -> None:
    note = stand_in_note(tree.model.name)
    if node.kind != Node.Kind.PROMPT and not node.stored_spans and note not in tree.estimate:
        tree.estimate = [*tree.estimate, note]
        tree.save(update_fields=["estimate"])
