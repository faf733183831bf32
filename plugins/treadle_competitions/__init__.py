"""Writing competitions in which each team has a budget of bits."""
