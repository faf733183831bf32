"""The prefix cache: a radix tree of tokens with their keys and values, each stored once."""

from collections import OrderedDict, defaultdict
from collections.abc import Hashable
from dataclasses import dataclass, field

import torch

TOKENS = -2
"""The axis of a tensor of keys and values that runs over tokens."""


@dataclass(eq=False)
class _Node:
    tokens: list[int]
    kv: torch.Tensor
    parent: "_Node | None"
    children: dict[int, "_Node"] = field(default_factory=dict)


class PrefixCache:
    """Texts in different namespaces share nothing but the cap."""

    def __init__(self, cap_bytes: int) -> None:
        self.cap_bytes = cap_bytes
        self.bytes = 0
        self._roots: defaultdict[Hashable, _Node] = defaultdict(lambda: _Node([], torch.empty(0), None))
        # A node is always touched after its descendants, so the least recently used one is a leaf.
        self._by_age: OrderedDict[_Node, None] = OrderedDict()

    def read(self, tokens: list[int], into: torch.Tensor, namespace: Hashable = None) -> int:
        """Copy the keys and values of the longest cached prefix of `tokens`, and return its length."""
        done = 0
        path = _match(self._roots[namespace], tokens)
        for node, shared in path:
            into.narrow(TOKENS, done, shared).copy_(node.kv.narrow(TOKENS, 0, shared))
            done += shared
        if path:
            self._touch(path[-1][0])
        return done

    def write(self, tokens: list[int], kv: torch.Tensor, slots: list[int], namespace: Hashable = None) -> None:
        """Store `tokens`, whose keys and values lie in `kv` at `slots`.

        Of a text that is larger than the cache, only the start is stored, in at most half of the cache.
        """
        capacity = self.cap_bytes // (kv.nbytes // kv.shape[TOKENS])
        if len(tokens) > capacity:
            tokens = tokens[: capacity // 2]
        path = _match(self._roots[namespace], tokens)
        known = sum(shared for _, shared in path)
        if known == len(tokens):
            return
        parent, shared = path[-1] if path else (self._roots[namespace], 0)
        if shared < len(parent.tokens):
            parent = _split(parent, shared)
        new = kv.index_select(TOKENS, torch.tensor(slots[known : len(tokens)], device=kv.device))
        node = parent.children[tokens[known]] = _Node(tokens[known:], new, parent)
        self.bytes += new.nbytes
        self._touch(node)
        while self.bytes > self.cap_bytes:
            leaf, _ = self._by_age.popitem(last=False)
            assert leaf.parent
            del leaf.parent.children[leaf.tokens[0]]
            self.bytes -= leaf.kv.nbytes

    def _touch(self, node: _Node) -> None:
        while node.parent:
            self._by_age[node] = None
            self._by_age.move_to_end(node)
            node = node.parent


def _match(node: _Node, tokens: list[int]) -> list[tuple[_Node, int]]:
    """The nodes below `node` that `tokens` begins with, and how many tokens it shares with each."""
    path, done = [], 0
    while done < len(tokens) and (child := node.children.get(tokens[done])):
        shared = shared_length(child.tokens, tokens[done : done + len(child.tokens)])
        path.append((child, shared))
        if shared < len(child.tokens):
            break
        node, done = child, done + shared
    return path


def _split(node: _Node, length: int) -> _Node:
    """Give the first `length` tokens of `node` to a new parent, and return that."""
    assert node.parent
    # Copies, since a view would keep the other half alive after its eviction.
    front, back = (part.clone() for part in node.kv.tensor_split([length], TOKENS))
    head = _Node(node.tokens[:length], front, node.parent, {node.tokens[length]: node})
    node.parent.children[head.tokens[0]] = head
    node.tokens, node.kv, node.parent = node.tokens[length:], back, head
    return head


def shared_length(one: list[int], other: list[int]) -> int:
    if one == other:
        return len(one)
    return next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
