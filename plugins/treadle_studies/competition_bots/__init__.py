"""Entering a bot in a competition."""
