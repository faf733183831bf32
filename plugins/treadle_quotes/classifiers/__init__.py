"""Making, opening, renaming and deleting classifiers."""
