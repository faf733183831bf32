"""Classifiers as plain functions, with no Django."""
