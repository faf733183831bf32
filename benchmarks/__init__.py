"""Measurements of speed and quality. `make bench NAME=x` runs the module `x` of this package."""
