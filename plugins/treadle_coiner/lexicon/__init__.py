"""Keeping, editing, voting on and exporting a project's words."""
