"""What the classifier offers the host and other plugins."""
