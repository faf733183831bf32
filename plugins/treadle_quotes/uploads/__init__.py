"""Previewing files of quotes, adding them to a classifier, and undoing that."""
