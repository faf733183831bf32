"""Marking, annotating, splitting and merging nodes."""
