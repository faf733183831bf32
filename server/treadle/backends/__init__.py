"""What runs a model: `engine` on this machine, and `remote` on other servers. Nothing here imports Django."""
