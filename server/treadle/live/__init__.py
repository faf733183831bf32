"""Numbered events, pushed to browsers over one socket per page."""
