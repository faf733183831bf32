"""The secret seeds of the loom's draws."""

import hmac
import secrets

from treadle_curation.models import Node, Tree


def foreseen_seed(tree: Tree, node: Node) -> str | None:
    """The seed of the first draw after a draft. It is fixed in advance, so that the model can draw ahead.

    A borrowed tree has none: its draws are paid for, so the model starts only those that were asked for.
    """
    if tree.keeper or not node.draw:
        return None
    return hmac.digest(node.draw.seed.encode(), f"after {node.pk}".encode(), "sha256").hex()[:32]


def next_seed(tree: Tree, parent: Node) -> str:
    seed = foreseen_seed(tree, parent)
    return seed if seed and not tree.draws.filter(seed=seed).exists() else secrets.token_hex(16)
