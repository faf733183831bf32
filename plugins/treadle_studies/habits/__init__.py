"""Showing people how they curate."""
