"""Comparing models by the bits that each needs to meet a standard."""
