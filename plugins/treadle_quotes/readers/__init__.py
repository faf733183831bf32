"""Reading quotes from files, with no Django."""
