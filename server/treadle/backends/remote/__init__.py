"""Models on other servers. This runs in a child process of its own, and nothing here imports Django."""
