"""Coining, pronouncing and spreading words, with no Django. `spaces` and `gumbel` load torch."""
