"""Declaring a plugin."""

from treadle.plugins.declaration import Plugin

__all__ = ["Plugin"]
