"""Typed text: the prompt, which is free, and everything after it, which has a price."""

from dataclasses import dataclass
from typing import Any

from django.db import transaction

from treadle.sdk.catalogue import CatalogueModel
from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import Project, log_activity, record_usage
from treadle.sdk.text import MAX_TEXT
from treadle_curation.branching import branch_point, kind_after
from treadle_curation.changes import Change, changing
from treadle_curation.labels import shown_at
from treadle_curation.models import Node, Tree
from treadle_curation.paths import locate, spans_of
from treadle_curation.readers import priced_path_to
from treadle_curation.science import places
from treadle_curation.science.label import Choice
from treadle_curation.science.reading import Alternatives, Reader
from treadle_curation.science.spans import Span, Taken, without_trailing_spaces

PROMPT_FROZEN = "Someone has drawn since, which fixed the prompt. Your text was not added; send it again to pay for it."


@dataclass(frozen=True)
class Quote:
    """Typed text with its price, not yet stored."""

    span: Span
    trailing: str
    alternatives: Alternatives
    choice: Choice


@transaction.atomic
def create_tree(
    project: Project, user: User | None, model: CatalogueModel, prompt: str, title: str = "", policy: str = ""
) -> Tree:
    """Start a tree. A kept tree's prompt is its keeper's, and is frozen from the start."""
    title = title.strip() or _title_from(prompt)
    tree = Tree.objects.create(
        project=project, created_by=user, model=model, title=title, keeper=policy, frozen=bool(policy)
    )
    root = Node(tree=tree, author=user, kind=Node.Kind.PROMPT, place=places.START)
    _set_prompt(root, prompt)
    root.save()
    if not policy:
        log_activity(project, user, f"started the tree “{title}”", tree.get_absolute_url())
    record_usage(user, "curation", "plant", project=project, model=model.name)
    return tree


def rewrite_prompt(tree: Tree, user: User, text: str, was: str | None = None) -> Change:
    """Replace the prompt, if it still reads as it `was`. With None, add to its end."""
    with changing(tree) as change:
        if tree.frozen:
            raise Refused(PROMPT_FROZEN if was is None else "The prompt was fixed by the first draw.", 409)
        root = tree.nodes.get(parent=None)
        current = root.text + root.trailing
        if was not in (None, current):
            raise Refused("Someone else changed the prompt meanwhile. Read theirs, then make your change again.", 409)
        _set_prompt(root, current + text if was is None else text)
        change.save(root)
        record_usage(user, "curation", "prompt", project=tree.project)
    return change


def quote(tree: Tree, reader: Reader, node_id: int, at: int | None, text: str) -> Quote:
    path, tokens = locate(priced_path_to(tree, node_id), at)
    text, trailing = without_trailing_spaces((path[-1].trailing if tokens is None else "") + text)
    if not text:
        raise Refused("There is nothing to add. Type something other than spaces.")
    priced = reader.price(spans_of(path, tokens), [reader.tokenise(text)])
    return Quote(priced.spans[0], trailing, priced.alternatives, passing_over(tree, path[-1], tokens, text))


def passing_over(tree: Tree, node: Node, tokens: int | None, text: str) -> Choice:
    """Taking `text` after the first `tokens` of `node`, in place of the drafts shown there."""
    if tokens is None:
        return shown_at(tree, [node.end]).choice(Taken(node.end, places.fingerprint(text), "typed"))
    # Inside a draft, the rest of it is the one sample shown there.
    return Choice(offered=2 if kind_after(node, tokens) == Node.Kind.SAMPLED else 1)


def write(tree: Tree, user: User, node_id: int, at: int | None, priced: Quote, tool: str) -> tuple[Node, Change]:
    """Store quoted text as a new child, beside whatever others have put there."""
    with changing(tree) as change:
        change.freeze()
        parent = branch_point(change, node_id, at)
        node = Node(tree=tree, parent=parent, author=user, kind=Node.Kind.TYPED, place=parent.end)
        node.spans, node.trailing, node.alternatives = [priced.span], priced.trailing, priced.alternatives
        settle(node)
        change.save(node)
        record_writing(node, tool, priced.span.model)
    return node, change


def record_writing(node: Node, tool: str, model: str) -> None:
    counts: dict[str, Any] = {"tokens": node.tokens, "amount": node.unpaid}
    record_usage(node.author, "curation", "write", project=node.tree.project, tool=tool, model=model, **counts)


def settle(node: Node) -> None:
    """Fix a node's text as final, which names it as an option and names the place after it."""
    node.state = Node.State.DONE
    node.fingerprint = places.fingerprint(node.text)
    node.end = places.after(node.place, node.fingerprint)


def _set_prompt(root: Node, text: str) -> None:
    if len(text) > MAX_TEXT:
        raise Refused(f"The prompt would have {len(text):,} characters, and the limit is {MAX_TEXT:,}.")
    root.stored_spans, root.priced = [], False
    root.text, root.trailing = without_trailing_spaces(text)
    settle(root)


def _title_from(prompt: str) -> str:
    words = prompt.lstrip()[:200].partition("\n")[0].split()
    return (" ".join(words[:6])[:60].rstrip(".,;:") + ("…" if len(words) > 6 else "")) or "Untitled"
