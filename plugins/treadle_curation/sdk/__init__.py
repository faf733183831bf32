"""All that other plugins may import from the loom. `science` loads no Django; `trees` does."""
