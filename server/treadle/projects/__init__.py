"""Projects, their members and what members may do."""
