"""Finding plugins and what they declare."""
