"""Adding and editing the agents that play."""
