"""What the coiner offers the host: its demo, sample, dashboard, public page and personal data."""
