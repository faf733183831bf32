"""Reading a path's label, and pricing the text that it counts."""
