"""Finding meanings that English has no word for."""
