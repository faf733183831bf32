"""Letting the lexicon's words compete among simulated speakers."""
