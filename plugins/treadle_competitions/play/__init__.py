"""Writing an entry."""
