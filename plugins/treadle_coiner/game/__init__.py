"""The guessing game, in which people pick the word for a definition."""
