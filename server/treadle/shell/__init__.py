"""The frame around every page, and the process that serves it."""
