"""The prompt, which can be rewritten for free until the first draw."""

from treadle.sdk.errors import Refused
from treadle.sdk.people import User
from treadle.sdk.projects import record_usage
from treadle.sdk.text import MAX_TEXT
from treadle_curation.models import Node, Tree
from treadle_curation.science.spans import without_trailing_spaces
from treadle_curation.trees.changes import Change, changing, finish_text

MOST_EARLIER_PROMPTS = 20
PROMPT_FROZEN = "Someone has drawn since, which fixed the prompt. Your text was not added; send it again to pay for it."


def rewrite_prompt(tree: Tree, user: User, text: str, was: str | None = None) -> Change:
    """Replace the prompt, if it still reads as it `was`. With None, add to its end."""
    with changing(tree) as change:
        if tree.frozen:
            raise Refused(PROMPT_FROZEN if was is None else "The prompt was fixed by the first draw.", 409)
        root = tree.nodes.get(parent=None)
        current = root.text + root.trailing
        if was not in (None, current):
            raise Refused("Someone else changed the prompt meanwhile. Read theirs, then make your change again.", 409)
        if was is not None and not text.startswith(current):
            _keep_earlier(tree, current)
        set_prompt(root, current + text if was is None else text)
        change.save(root)
        record_usage(user, "curation", "prompt", project=tree.project)
    return change


def _keep_earlier(tree: Tree, text: str) -> None:
    tree.earlier_prompts.create(text=text)
    surplus = tree.earlier_prompts.order_by("-id").values_list("id", flat=True)[MOST_EARLIER_PROMPTS:]
    tree.earlier_prompts.filter(pk__in=list(surplus)).delete()


def set_prompt(root: Node, text: str) -> None:
    if len(text) > MAX_TEXT:
        raise Refused(f"The prompt would have {len(text):,} characters, and the limit is {MAX_TEXT:,}.")
    root.stored_spans, root.priced = [], False
    root.text, root.trailing = without_trailing_spaces(text)
    finish_text(root)
