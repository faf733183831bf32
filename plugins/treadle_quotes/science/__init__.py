"""Tables and classifiers as plain functions, with no Django."""
