"""Trees in files: Treadle's own format, Loom's, Loomsidian's and plain text."""
