"""Judging a round's entries."""
