"""The coiner's pages, which share one template and one script."""
