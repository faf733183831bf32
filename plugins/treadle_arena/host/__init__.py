"""What the arena offers the host: its demo, sample, dashboard, public pages and personal data."""
