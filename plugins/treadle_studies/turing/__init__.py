"""Measuring the bits that one model needs to pass as another."""
