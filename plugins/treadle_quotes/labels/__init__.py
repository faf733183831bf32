"""Browsing and labelling a classifier's quotes, alone or as a team."""
