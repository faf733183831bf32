"""People, invitations, API tokens and the audit log."""
