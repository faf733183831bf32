"""Starting, opening, renaming and deleting trees."""
