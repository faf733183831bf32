"""What the loom offers the host."""
