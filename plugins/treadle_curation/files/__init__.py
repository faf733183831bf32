"""Importing and exporting trees."""
