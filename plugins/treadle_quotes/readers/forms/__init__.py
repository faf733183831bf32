"""One reader for each form that quotes are kept in."""
