"""Keeping notes on a story's world: its memory, its author's note and its world entries."""
