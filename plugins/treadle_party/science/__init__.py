"""The games, their decks, the order of their scenes and their points, with no Django."""
