"""Listing, opening, publishing and deleting studies of either kind."""
