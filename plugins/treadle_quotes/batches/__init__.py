"""Classifying a whole file."""
