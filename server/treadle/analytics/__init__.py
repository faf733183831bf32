"""Counts of what people and the server do, and the admin's dashboards of them."""
