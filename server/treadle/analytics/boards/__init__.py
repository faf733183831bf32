"""The host's own dashboards."""
