"""Hashes that identify places in a tree, and the options offered there.

A place is named by the options taken to reach it, not by a node. So identical drafts lead to the same place, and
splitting a node renames nothing.
"""

from hashlib import blake2b


def _digest(text: str) -> str:
    return blake2b(text.encode(), digest_size=12).hexdigest()


START = _digest("")


def fingerprint(text: str) -> str:
    """Identifies an option by its text, so identical drafts share one."""
    return _digest(text)


def after(place: str, option: str) -> str:
    """The place reached by taking the option with this fingerprint."""
    return _digest(place + option)


def short_of(place: str, characters: int) -> str:
    """The place that many characters earlier, inside the option that leads to `place`."""
    return _digest(f"{place}-{characters}")
