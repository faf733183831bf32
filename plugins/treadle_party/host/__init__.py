"""What this plugin offers the host application."""
