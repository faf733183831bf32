"""What studies offer the host: a demo, a sample, a dashboard, public pages and personal data."""
