"""Coining words for a meaning, a picture or two words."""
