"""Trees and lorebooks in files: Treadle's own format, and those of other programs."""
