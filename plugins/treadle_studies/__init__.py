"""Studies: models, curators and interfaces, measured in bits."""
