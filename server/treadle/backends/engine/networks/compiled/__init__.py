"""The network for CPUs: a whole step in one Numba call, with 16-bit integer products."""
