"""Users, signing in, API tokens, invitation links, rate limits and the audit log."""
