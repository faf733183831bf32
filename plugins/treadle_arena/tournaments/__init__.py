"""Running tournaments between agents, and reading their results."""
