"""Automatic judges that plugins offer, and the pins that keep one unchanged while it is in use."""
