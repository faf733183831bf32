"""Playing the daily puzzle."""
