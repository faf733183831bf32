"""The quote classifier: upload who said what, and get a classifier that explains itself."""
