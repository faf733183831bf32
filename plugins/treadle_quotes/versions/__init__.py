"""Training, pinning and downloading a classifier's versions."""
