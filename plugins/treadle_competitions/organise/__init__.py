"""Setting up a competition and running its rounds."""
