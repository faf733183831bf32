"""Joining a study as a curator or rater, and doing that work."""
