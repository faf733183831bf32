"""A classifier's accuracy, its map, and the game against it."""
