"""Typing at the end of the text, and editing it anywhere."""
