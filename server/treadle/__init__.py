"""Treadle: a multi-user platform for playing and experimenting with language models."""
