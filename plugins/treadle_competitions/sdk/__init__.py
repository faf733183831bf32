"""All that other plugins may import from this one. `sdk.science` loads no Django."""
