"""Seeing what the model expects: autocomplete, the wavefunction and the heat map."""
