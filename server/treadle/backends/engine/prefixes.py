"""The prefix cache: a tree of token runs with their attention keys and values, each stored once."""

from collections import OrderedDict
from dataclasses import dataclass, field

import torch

TOKENS = -2
"""The axis of a key-value tensor that runs over tokens."""


@dataclass(eq=False)
class _Run:
    tokens: list[int]
    states: torch.Tensor
    parent: "_Run | None"
    children: dict[int, "_Run"] = field(default_factory=dict)


class PrefixCache:
    def __init__(self, cap_bytes: int) -> None:
        self.cap_bytes = cap_bytes
        self.bytes = 0
        self._root = _Run([], torch.empty(0), None)
        # A run is always touched after its descendants, so the stalest one is a leaf.
        self._by_age: OrderedDict[_Run, None] = OrderedDict()

    def read(self, tokens: list[int], into: torch.Tensor) -> int:
        """Copy the states of the longest known prefix of `tokens`, and return its length."""
        done = 0
        path = self._walk(tokens)
        for run, shared in path:
            into.narrow(TOKENS, done, shared).copy_(run.states.narrow(TOKENS, 0, shared))
            done += shared
        self._touch(path[-1][0] if path else self._root)
        return done

    def write(self, tokens: list[int], states: torch.Tensor, slots: list[int]) -> None:
        """Remember `tokens`, whose states lie in `states` at `slots`."""
        path = self._walk(tokens)
        known = sum(shared for _, shared in path)
        if known == len(tokens):
            return
        parent, shared = path[-1] if path else (self._root, 0)
        if shared < len(parent.tokens):
            parent = self._split(parent, shared)
        new = states.index_select(TOKENS, torch.tensor(slots[known:], device=states.device))
        run = parent.children[tokens[known]] = _Run(tokens[known:], new, parent)
        self.bytes += new.nbytes
        self._touch(run)
        while self.bytes > self.cap_bytes:
            leaf, _ = self._by_age.popitem(last=False)
            assert leaf.parent
            del leaf.parent.children[leaf.tokens[0]]
            self.bytes -= leaf.states.nbytes

    def _walk(self, tokens: list[int]) -> list[tuple[_Run, int]]:
        """The runs that `tokens` begins with, and how many tokens it shares with each."""
        path, run, done = [], self._root, 0
        while done < len(tokens) and (child := run.children.get(tokens[done])):
            shared = shared_length(child.tokens, tokens[done : done + len(child.tokens)])
            path.append((child, shared))
            if shared < len(child.tokens):
                break
            run, done = child, done + shared
        return path

    def _split(self, run: _Run, length: int) -> _Run:
        assert run.parent
        # Copies, since a view would keep the other half alive after its eviction.
        front, back = (part.clone() for part in run.states.tensor_split([length], TOKENS))
        head = _Run(run.tokens[:length], front, run.parent, {run.tokens[length]: run})
        run.parent.children[head.tokens[0]] = head
        run.tokens, run.states, run.parent = run.tokens[length:], back, head
        return head

    def _touch(self, run: _Run) -> None:
        while run.parent:
            self._by_age[run] = None
            self._by_age.move_to_end(run)
            run = run.parent


def shared_length(one: list[int], other: list[int]) -> int:
    if one == other:
        return len(one)
    return next((i for i, (a, b) in enumerate(zip(one, other, strict=False)) if a != b), min(len(one), len(other)))
