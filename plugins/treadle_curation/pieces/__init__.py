"""Publishing a path as a piece, and its public pages."""
