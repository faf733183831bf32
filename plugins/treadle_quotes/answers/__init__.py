"""Asking a classifier about new texts."""
