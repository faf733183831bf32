"""Running an install: starting its processes, its files, backups and diagnosis."""
